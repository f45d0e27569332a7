// Times what a user does in the page, at three sizes.
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { jobs, table } from "./support.mjs";
import { FINISHED, MEMORY, timed } from "./tab.mjs";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./tab.mjs").Clock} Clock */

const SCALES = [1, 10, 100];
const [UPLOAD, SAVED] = ["target/bench/upload.csv", "target/bench/saved.celab"];

/** @param {Page} page @param {string} selector */
const click = (page, selector) => page.locator(selector).first().dispatchEvent("click");

/** @param {Page} page @param {string} path */
const open = (page, path) => page.locator(".question input[type=file]").first().setInputFiles(path);

/** What can be done in either kind of analysis. @param {Page} page @param {Clock} clock */
function actions(page, clock) {
  /** @param {string} name */
  const press = (name) => click(page, `button:text-is("${name}")`);
  return {
    press,
    /** @param {string} name */
    visit: (name) => clock(name, () => click(page, `nav a:text-is("${name}")`)),
    /** @param {string} action */
    finish: (action) => clock(action, async () => {}, FINISHED),
    /** @param {string} action @param {RegExp} label @param {string} value */
    type: (action, label, value) =>
      clock(action, () =>
        page
          .getByLabel(label)
          .first()
          .evaluate((field, value) => Object.assign(field, { value }).dispatchEvent(new Event("change")), value),
      ),
    /** @param {string} action @param {RegExp} label @param {string} option */
    choose: (action, label, option) => clock(action, () => page.getByLabel(label).first().selectOption(option)),
    /** @param {string} action */
    slide: (action) => clock(action, () => page.locator("input[type=range]").first().fill("0.15")),
    /** @param {string} button @param {string} path */
    async save(button, path = "target/bench/download") {
      const download = page.waitForEvent("download");
      await clock(button, () => Promise.all([download, press(button)]));
      await (await download).saveAs(path);
    },
  };
}

/** @type {Record<string, (user: ReturnType<typeof actions>, page: Page, clock: Clock) => Promise<void>>} */
const TOURS = {
  async survey(user, page, clock) {
    await user.visit("Drivers");
    await user.visit("Initiatives");
    await clock("Add an initiative", () => user.press("Add an initiative"));
    await user.slide("Move its slider");
    await user.visit("Budget");
    await user.visit("Checks");
    await user.finish("Checks, to the end of its jobs");
    await user.visit("Equity");
    await click(page, `summary:text-is("Statistics and workings")`);
    await user.save("Download all respondents");
    await user.visit("Data");
    await user.choose("Change a column's role", /^Role of segment/i, "Not used");
  },
  async panel(user, page) {
    await user.visit("Forecast");
    await user.visit("Customers");
    await user.save("Download all households");
    await user.visit("Promotions");
    await user.finish("Promotions, to the end of its jobs");
    await user.slide("Move its slider");
    await user.visit("Checks");
    await user.finish("Checks, to the end of its jobs");
    await click(page, `summary:text-is("Model")`);
    await user.choose("Change the model", /^Purchases/, "Pareto/NBD");
    await user.choose("Change it back", /^Purchases/, "The default forecast");
    await user.visit("Data");
    await user.choose("Change a column's role", /^Role of display/, "Not used");
  },
};

/** @param {"survey" | "panel"} kind @param {number} scale */
function everyAction(kind, scale) {
  writeFileSync(UPLOAD, kind === "survey" ? jobs.survey(8, 600 * scale, 4, 7, true) : jobs.panel(8, 2500 * scale));
  return timed(async (page, clock) => {
    const user = actions(page, clock);
    await clock("Open the file", () => open(page, UPLOAD));
    if (kind === "panel") await user.finish("Open it, to the end of its backtests, band and refits");
    await user.type("Change the margin", /^Margin/, "25");
    await user.type("Change the discount rate", /^Discount rate/, "8");
    await clock("Undo", () => user.press("Undo"));
    await click(page, `summary:text-is("Copy or save")`);
    await user.save("Save PNG");
    await TOURS[kind](user, page, clock);
    await user.visit("Scenarios");
    await user.visit("Report");
    await user.finish("Report, to the end of its jobs");
    await user.save("Excel workbook");
    await user.save("PowerPoint deck");
    await user.save("Save project", SAVED);
    await user.press("Open another");
    await clock("Reopen the project", () => open(page, SAVED));
  });
}

/** Two columns in which no text repeats, which is the worst case for memory. */
function orderLog() {
  const lines = Buffer.from(jobs.panel(8, 440_000)).toString().trim().split("\n").slice(1);
  const orders = lines.map((line, index) => {
    const [household, week, brand, quantity, spend] = line.split(",");
    const time = new Date(Date.UTC(2020, 0, 7 * Number(week), 0, 0, (index * 7919) % 604_800)).toISOString();
    return `SO-${10_000_000 + index},${household},${time.slice(0, 19)},${brand},${quantity},${spend}\n`;
  });
  return Buffer.from(`order_id,customer_id,created_at,brand,quantity,amount\n${orders.join("")}`);
}

/** Three years, with customers who keep arriving and a year-end peak. */
function shopLog() {
  const lines = gunzipSync(readFileSync("../shared/data/shops/gift-shop-2026-12.csv.gz")).toString().trim().split("\n");
  const orders = lines.slice(1).map((line) => line.split(","));
  const more = orders.filter(([, customer]) => Number(customer.slice(1)) % 20 < 7);
  const plain = [
    ...orders.map((own) => [own[1], own[2], own[4]]),
    ...more.map((own) => [`${own[1]}b`, own[2], own[4]]),
  ];
  return Buffer.from(["household,date,spend", ...plain].join("\n"));
}

/** @type {[string, (page: Page) => Promise<unknown>, (() => Uint8Array)?, string?][]} */
const OPENINGS = [
  ["The survey example", (page) => click(page, ".question:first-child .primary")],
  ["The panel example", (page) => click(page, ".question:last-child .primary")],
  ["The yogurt panel", (page) => open(page, "../shared/data/yogurt.csv")],
  [
    "The same, with its backtests, band and refits",
    (page) => open(page, "../shared/data/yogurt.csv"),
    undefined,
    FINISHED,
  ],
  ["A shop's 100,000 orders", (page) => open(page, UPLOAD), shopLog],
  ["The same, with its backtests, band and refits", (page) => open(page, UPLOAD), shopLog, FINISHED],
  [
    "200,000 respondents, 5 brands, 16 drivers",
    (page) => open(page, UPLOAD),
    () => jobs.survey(8, 200_000, 5, 13, true),
  ],
  ["5,000 respondents, 30 brands, 60 drivers", (page) => open(page, UPLOAD), () => jobs.survey(8, 5_000, 30, 57, true)],
  ["5 million purchase lines", (page) => open(page, UPLOAD), () => jobs.panel(8, 440_000)],
  ["The same as an order log, with an order number and a timestamp on each", (page) => open(page, UPLOAD), orderLog],
];

console.log(`## In the page

Headless Chromium, from the user's event to the frame that shows its result. A time in brackets is the longest
main-thread task, where one passed 50 ms. Memory is the peak of the tab and its workers, plus the browser's own growth.
`);
const openings = [["Opening", "Time", MEMORY]];
for (const [name, act, make, hasEnded] of OPENINGS) {
  if (make) writeFileSync(UPLOAD, make());
  openings.push([name, ...(await timed((page, clock) => clock(name, () => act(page), hasEnded))).values()]);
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
  const rows = [...runs[0].keys()].map((action) => [action, ...runs.map((run) => run.get(action) ?? "")]);
  console.log(table([header, ...rows]));
}

const turns = [["Files opened in turn", MEMORY]];
for (const count of [10, 30, 50]) {
  const times = await timed(async (page, clock) => {
    for (let turn = 0; turn < count; turn++) {
      await clock("", () => click(page, `.question:nth-child(${1 + (turn % 2)}) .primary`));
      await click(page, `button:text-is("Open another")`);
    }
  });
  turns.push([String(count), times.get(MEMORY) ?? ""]);
}
console.log(table(turns));
