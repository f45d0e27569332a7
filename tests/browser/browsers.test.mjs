// Firefox, WebKit, and browsers that cannot run the page.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import * as lab from "./support.mjs";

const url = pathToFileURL(join(lab.root, "dist/customer-equity.html")).href;

test("Firefox runs both examples, hosted and from disk", async () => {
  const host = await lab.serve();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: lab.program("firefox-esr") });
  try {
    for (const [index, [address, brand]] of [
      [host.url, "Kestrel"],
      [url, "Tuppence"],
    ].entries()) {
      const page = await browser.newPage();
      await page.goto(address);
      await page.waitForSelector(".question .primary");
      await page.$$eval(".question .primary", (buttons, at) => buttons[at].click(), index);
      await page.waitForSelector("main .exhibit svg", { timeout: 90_000 });
      assert.match(await page.$eval("main", (main) => main.innerText), new RegExp(brand));
    }
  } finally {
    await browser.close();
    host.close();
  }
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Tries `look` until it gives something, for a minute at most. */
async function eventually(look) {
  for (let turn = 0; turn < 300; turn++) {
    const found = await look().catch(() => undefined);
    if (found) return found;
    await setTimeout(200);
  }
  return assert.fail(`gave up on ${look}: ${await look()}`);
}

/** Runs `use(ask)` on a WebDriver session of WebKitGTK. */
async function inWebKit(use) {
  const port = await freePort();
  const driver = spawn("xvfb-run", ["--auto-servernum", "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
  });
  const post = async (path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) });
    const { value } = await response.json();
    assert.ok(response.ok, JSON.stringify(value));
    return value;
  };
  try {
    const { sessionId } = await eventually(() => post("/session", { capabilities: {} }));
    await use((path, body) => post(`/session/${sessionId}/${path}`, body));
  } finally {
    process.kill(-driver.pid);
  }
}

test("in WebKit the single file opens a CSV, a project and a workbook, and runs their jobs", lab.withReference, () =>
  inWebKit(async (ask) => {
    const run = (script) => ask("execute/sync", { script: `return ${script}`, args: [] });
    for (const path of [
      join(lab.root, "tests/projects/panel.csv"),
      join(lab.root, "tests/projects/survey-1.celab"),
      lab.reference("workbook.xlsx"),
    ]) {
      await ask("url", { url: "about:blank" });
      await ask("url", { url });
      const input = await eventually(() => ask("element", { using: "css selector", value: ".question [type=file]" }));
      await ask(`element/${Object.values(input)[0]}/value`, { text: path });
      await eventually(() => run(`[...document.querySelectorAll("nav a")].at(-1).click() ?? true`));
      await eventually(() =>
        run(`[...document.querySelectorAll("button")].some((own) => /deck/.test(own.innerText) && !own.disabled)`),
      );
      assert.match(await run(`document.querySelector("main").innerText`), /customer equity is/);
      assert.equal(await run(`document.querySelector("[role=alert]")?.innerText ?? ""`), "");
    }
  }),
);

const LACKS = {
  WebAssembly: () => delete window.WebAssembly,
  SIMD: () => {
    WebAssembly.validate = () => false;
    WebAssembly.instantiate = WebAssembly.instantiateStreaming = () => Promise.reject(new WebAssembly.CompileError());
  },
};
for (const [lack, before] of Object.entries(LACKS)) {
  for (const [name, options] of Object.entries({ site: {}, "single file": { url } })) {
    test(`without ${lack} the ${name} says what it needs`, () =>
      lab.visit(
        async (page, _host, faults) => {
          await page.getByText("cannot start in this browser").waitFor();
          assert.match(await page.locator("body").innerText(), /WebAssembly.*Safari/);
          await page.waitForTimeout(1000);
          faults.length = 0;
        },
        { before, ...options },
      ));
  }
}

test("a browser that has all it needs is never told otherwise", () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    assert.ok(await page.getByText("cannot start in this browser").isHidden());
  }));
