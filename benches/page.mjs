// Times what a user does in the page, at three sizes, and lists what they download.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { duration, jobs, table } from "./support.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {(action: string, act: () => Promise<unknown>, hasEnded?: string) => Promise<void>} Clock */

const SCALES = [1, 10, 100];
const SHOWN = `document.querySelector("main[aria-busy=false] h1") && !document.querySelector(".waiting, [aria-busy=true]")`;
const FINISHED = `${SHOWN} && !document.querySelector("progress")`;
const SECTIONS = {
  survey: ["Drivers", "Initiatives", "Budget", "Checks", "Data", "Report"],
  panel: ["Customers", "Promotions", "Checks", "Data", "Report"],
};

/**
 * Each action's time in a fresh browser, then the longest main-thread task and the most memory in use.
 * @param {(page: Page, clock: Clock) => Promise<void>} use
 */
async function timed(use) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(600_000);
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(pathToFileURL("dist/customer-equity.html").href);
  await page.waitForTimeout(2000);
  await page.evaluate(`longest = 0; new PerformanceObserver((tasks) => {
    longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" })`);
  /** @type {Map<string, string>} */
  const times = new Map();
  await use(page, async (action, act, hasEnded = SHOWN) => {
    const start = performance.now();
    await act();
    await page.evaluate(`new Promise((end) => {
      const look = () => requestAnimationFrame(() => (${hasEnded} ? end() : look()));
      setTimeout(look);
    })`);
    const longest = Number(await page.evaluate("[longest, (longest = 0)][0]"));
    times.set(action, duration(performance.now() - start) + (longest ? ` (${duration(longest)})` : ""));
  });
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaks = processInfo.map(({ id }) =>
    Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]),
  );
  times.set("The tab's peak memory", `${Math.round(Math.max(...peaks) / 1000)} MB`);
  await browser.close();
  return times;
}

/** @param {Page} page @param {string} selector */
const click = (page, selector) => page.locator(selector).first().dispatchEvent("click");

/** @param {Page} page @param {string} path */
const open = (page, path) => page.locator(".question input[type=file]").first().setInputFiles(path);

/** @param {Uint8Array} bytes */
function written(bytes) {
  writeFileSync("target/bench/upload.csv", bytes);
  return "target/bench/upload.csv";
}

/** @param {"survey" | "panel"} kind @param {number} scale */
function everyAction(kind, scale) {
  const path = written(kind === "survey" ? jobs.survey(5, 600 * scale, 4, 7, true) : jobs.panel(5, 2500 * scale));
  return timed(async (page, clock) => {
    /** @param {string} button */
    const save = async (button) =>
      (await Promise.all([page.waitForEvent("download"), click(page, `button:text-is("${button}")`)]))[0];
    await clock("Open the file", () => open(page, path));
    // At the largest size, a panel's resampling takes minutes, and the other actions are timed beside it.
    const waitsForJobs = kind === "survey" || scale < 100;
    if (kind === "panel" && waitsForJobs) await clock("Its band and weekly refits", async () => {}, FINISHED);
    await clock("Change the margin", () =>
      page
        .getByLabel(/^Margin/)
        .first()
        .evaluate((field) =>
          Object.assign(field, { value: "25" }).dispatchEvent(new Event("change", { bubbles: true })),
        ),
    );
    for (const name of SECTIONS[kind]) {
      await clock(name, () => click(page, `nav a:text-is("${name}")`));
      if (name === "Initiatives") await click(page, `button:text-is("Add an initiative")`);
      if (["Checks", "Promotions"].includes(name) && waitsForJobs)
        await clock(`${name}, to the end of its jobs`, async () => {}, FINISHED);
      if (["Initiatives", "Promotions"].includes(name)) {
        await page.waitForSelector("input[type=range]");
        await clock("Move its slider", () => page.locator("input[type=range]").first().fill("0.15"));
      }
    }
    if (!waitsForJobs) await click(page, ".jobs button");
    await page.waitForSelector("button:text-is('Excel workbook'):enabled");
    for (const name of ["Excel workbook", "PowerPoint deck"]) await clock(name, () => save(name));
    await clock("Save the project", async () => (await save("Save project")).saveAs("target/bench/saved.celab"));
    await click(page, `button:text-is("Open another")`);
    await clock("Reopen it", () => open(page, "target/bench/saved.celab"));
  });
}

/** @type {[string, (page: Page) => Promise<unknown>, (() => Uint8Array)?][]} */
const OPENINGS = [
  ["The survey example", (page) => click(page, ".question:first-child .primary")],
  ["The panel example", (page) => click(page, ".question:last-child .primary")],
  ["The yogurt panel", (page) => open(page, "../shared/data/yogurt.csv")],
  [
    "200,000 respondents, 5 brands, 16 drivers",
    (page) => open(page, "target/bench/upload.csv"),
    () => jobs.survey(5, 200_000, 5, 13, true),
  ],
  [
    "5,000 respondents, 30 brands, 60 drivers",
    (page) => open(page, "target/bench/upload.csv"),
    () => jobs.survey(5, 5_000, 30, 57, true),
  ],
  ["5 million purchase lines", (page) => open(page, "target/bench/upload.csv"), () => jobs.panel(5, 440_000)],
];

console.log(`## In the page

Headless Chromium, from the action to the frame that shows its result, with the driver's own delay. A time in brackets
is the longest main-thread task, where one passed 50 ms. Memory is the largest process's peak.
`);
const openings = [["Opening", "First result", "Peak memory"]];
for (const [name, act, make] of OPENINGS) {
  if (make) written(make());
  openings.push([name, ...(await timed((page, clock) => clock(name, () => act(page)))).values()]);
}
console.log(table(openings));
for (const [kind, size, unit] of /** @type {const} */ ([
  ["survey", 600, "respondents"],
  ["panel", 2500, "households"],
])) {
  /** @type {Map<string, string>[]} */
  const runs = [];
  for (const scale of SCALES) runs.push(await everyAction(kind, scale));
  const header = [`A ${kind}`, ...SCALES.map((scale) => `${(size * scale).toLocaleString("en")} ${unit}`)];
  console.log(
    table([header, ...[...runs[0].keys()].map((action) => [action, ...runs.map((run) => run.get(action) ?? "")])]),
  );
}

const turns = [["Files opened in turn", "Peak memory"]];
for (const count of [10, 30, 50]) {
  const times = await timed(async (page, clock) => {
    for (let turn = 0; turn < count; turn++) {
      await clock("", () => click(page, `.question:nth-child(${1 + (turn % 2)}) .primary`));
      await click(page, `button:text-is("Open another")`);
    }
  });
  turns.push([String(count), [...times.values()][1]]);
}
console.log(table(turns));

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;
/** @param {string} folder @param {RegExp} pattern */
const gzipped = (folder, pattern) =>
  readdirSync(folder)
    .filter((name) => pattern.test(name))
    .reduce((sum, name) => sum + gzipSync(readFileSync(`${folder}/${name}`), { level: 9 }).length, 0);
console.log(`## Downloads

${table([
  ["Download", "Size", "Limit"],
  ["The single file", megabytes(readFileSync("dist/customer-equity.html").length), "3 MB"],
  ["The site's first screen, gzipped", megabytes(gzipped("dist", /^(index|app-|icon\.svg)/)), "0.5 MB"],
  ["The whole site, gzipped", megabytes(gzipped("dist", /^(?!customer-equity)/)), "2 MB"],
  ["The JavaScript package, gzipped", megabytes(gzipped("pkg", /\.(js|wasm)$/)), ""],
])}`);
