// A fresh browser tab with the single file in it, a stopwatch for what a user does there, and the memory that it takes.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { duration } from "./support.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {(action: string, act: () => Promise<unknown>, hasEnded?: string) => Promise<void>} Clock */

const SHOWN = `document.querySelector("main h1") && !document.querySelector(".waiting, [aria-busy=true]")`;
export const FINISHED = `${SHOWN} && !document.querySelector("progress")`;
export const MEMORY = "Peak memory";

// The stopwatch starts at the user's event, so that the driver's delay in sending it does not count.
const WATCH = `watch = { longest: 0 };
  for (const kind of ["click", "input", "change"]) addEventListener(kind, () => (watch.start ??= performance.now()), true);
  new PerformanceObserver((tasks) => {
    watch.longest = Math.max(watch.longest, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });`;

/** @param {string} hasEnded */
const stopAt = (hasEnded) => `new Promise((stop) => {
  const start = watch.start ?? watch.previous;
  const read = () => {
    const [elapsed, longest] = [performance.now() - start, watch.longest];
    watch = { longest: 0, previous: start };
    stop([elapsed, longest]);
  };
  const look = () => requestAnimationFrame(() => (${hasEnded} ? setTimeout(read) : look()));
  setTimeout(look);
})`;

/** @param {import("playwright-core").Browser} browser */
async function peaks(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  /** @param {string} kind */
  const megabytes = (kind) =>
    processInfo
      .filter(({ type }) => type === kind)
      .map(({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) * 1.024e-3);
  return { tab: Math.max(...megabytes("renderer")), browser: Math.max(...megabytes("browser")) };
}

/**
 * Each action's time and its longest main-thread task, and then the memory. An action that sends no event is timed
 * from the one before it.
 * @param {(page: Page, clock: Clock) => Promise<void>} use
 */
export async function timed(use) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(300_000);
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(pathToFileURL("dist/customer-equity.html").href);
  await page.waitForTimeout(2000);
  await page.evaluate(WATCH);
  const before = await peaks(browser);
  /** @type {Map<string, string>} */
  const times = new Map();
  await use(page, async (action, act, hasEnded = SHOWN) => {
    await page.evaluate("delete watch.start");
    await act();
    const [elapsed, longest] = /** @type {number[]} */ (await page.evaluate(stopAt(hasEnded)));
    times.set(action, duration(elapsed) + (longest ? ` (${duration(longest)})` : ""));
  });
  const after = await peaks(browser);
  times.set(MEMORY, `${Math.round(after.tab + after.browser - before.browser)} MB`);
  await browser.close();
  return times;
}
