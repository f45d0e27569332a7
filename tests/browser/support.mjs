// A static host for dist/, and Chromium pages that fail their test on any error or foreign request.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const root = resolve(import.meta.dirname, "../..");
export const scratch = () => mkdtempSync(join(tmpdir(), "customer-equity-"));
export const program = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
export const reference = (path) => resolve(root, "../shared/data", path);
export const withReference = {
  skip: !existsSync(reference("")) && !process.env.REQUIRE_REFERENCE_DATA && "the reference data is not here",
};

export const SECTIONS = {
  survey: ["Data", "Drivers", "Equity", "Initiatives", "Budget", "Checks", "Scenarios", "Report"],
  panel: ["Data", "Equity over time", "Forecast", "Customers", "Promotions", "Checks", "Scenarios", "Report"],
};
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm", ".svg": "image/svg+xml" };
const FOLDER = "/some/folder/";

/** Serves dist/ from a sub-path. `host.edit` can change a file on its way out. */
export async function serve() {
  const host = { edit: (_name, bytes) => bytes };
  const server = createServer((request, response) => {
    const name = request.url.split("?")[0].slice(FOLDER.length) || "index.html";
    const path = join(root, "dist", name);
    if (!request.url.startsWith(FOLDER) || !existsSync(path)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(host.edit(name, readFileSync(path)));
  });
  await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
  host.url = `http://127.0.0.1:${server.address().port}${FOLDER}`;
  host.close = () => server.close().closeAllConnections();
  return host;
}

export const launch = () => chromium.launch({ executablePath: program("chromium") });

/** Runs `use(page, host)` on a fresh profile. */
export async function visit(use, { url, before, ...options } = {}) {
  const [host, browser] = await Promise.all([serve(), launch()]);
  try {
    const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, locale: "en-US", ...options });
    context.setDefaultTimeout(60_000);
    const faults = [];
    const own = [url ?? host.url, "blob:", "data:"];
    context.on("request", (sent) => own.some((start) => sent.url().startsWith(start)) || faults.push(sent.url()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    if (before) await context.addInitScript(before);
    const page = await context.newPage();
    page.on("dialog", (dialog) => dialog.accept());
    await page.goto(url ?? host.url);
    await use(page, host, faults);
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
    host.close();
  }
}

export const question = (page, kind) =>
  page.getByRole("region", { name: kind === "survey" ? "From a brand survey" : "From a purchase panel" });

/** Waits until the section is on screen and nothing is still being worked out. */
export async function settled(page) {
  const isSettled = () =>
    document.querySelector("main[aria-busy=false] h1") && !document.querySelector("progress, [aria-busy=true]");
  for (let calm = 0; calm < 3; calm = (await page.evaluate(`!!(${isSettled})()`)) ? calm + 1 : 0) {
    await page.locator("main[aria-busy=false] h1").first().waitFor();
    await page.waitForTimeout(70);
  }
}

export async function example(page, kind) {
  await question(page, kind).getByRole("button", { name: "Open example" }).click();
  await settled(page);
}

export async function upload(page, kind, file) {
  await question(page, kind).locator("input[type=file]").setInputFiles(file);
  await settled(page);
}

export async function section(page, name) {
  await page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  await settled(page);
}

export async function type(page, label, value) {
  const field = page.getByLabel(label, { exact: true }).first();
  await field.fill(value);
  await field.press("Tab");
  await settled(page);
}

/** Presses a button and returns the path of the file that it saves. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  const path = join(scratch(), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).first();
export const text = (page) => page.locator("main").innerText();
export const lead = (page) => page.locator("main h1").innerText();
export const csv = (name, content) => ({ name, mimeType: "text/csv", buffer: Buffer.from(content) });

/** Every amount of money on the page, as a number. */
export async function amounts(page) {
  const scales = { k: 1e3, m: 1e6, bn: 1e9 };
  const found = (await page.locator("main").textContent()).matchAll(/(−?)\$([\d,]+(?:\.\d+)?)(?:\s(bn|m|k)\b)?/g);
  return [...found].map(
    ([, minus, digits, scale]) => (minus ? -1 : 1) * digits.replaceAll(",", "") * (scales[scale] ?? 1),
  );
}

/** The page rounds money to three figures. */
export async function assertShows(page, amount, tolerance = 0.005) {
  const shown = await amounts(page);
  assert.ok(
    shown.some((value) => Math.abs(value / amount - 1) <= tolerance),
    `${amount} is not among ${shown}`,
  );
}

export async function openEverything(page) {
  const open = () => [...document.querySelectorAll("details:not([open])")].map((part) => (part.open = true)).length;
  while (await page.evaluate(open)) {
    await page.waitForTimeout(150);
    await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  }
}
