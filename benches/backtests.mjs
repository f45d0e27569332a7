// Cuts public order logs short, forecasts through the package, and prints the errors against what was then spent.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { analyzePanel, initSync } from "../pkg/customer_equity.js";
import { table } from "./support.mjs";

/** @typedef {{ customer: string, day: number, spend: number, line: string }} Order */
/** @typedef {{ file: string, cut: string, weeks: number, peer?: { error: number, rmse: number } }} Trial */

const FOLDER = "../shared/backtests";
const DAY = 864e5;
initSync({ module: readFileSync("pkg/customer_equity_bg.wasm") });
/** @type {Trial[]} */
const chosen = JSON.parse(readFileSync(`${FOLDER}/trials.json`, "utf8")).trials;

/** @type {Map<string, Order[]>} */
const logs = new Map();
for (const { file } of chosen) {
  const lines = gunzipSync(readFileSync(`${FOLDER}/${file}`))
    .toString()
    .trim()
    .split("\n")
    .slice(1);
  /** @param {string} line */
  const order = (line) => {
    const [customer, date, spend] = line.split(",");
    return { customer, day: Date.parse(date) / DAY, spend: Number(spend), line };
  };
  logs.set(file, lines.map(order));
}

/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
/** @param {number} share */
const signed = (share) => `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(0)}%`;

/** @param {Trial} trial @param {import("../pkg/customer_equity.js").PanelSettings} model */
function forecast({ file, cut, weeks }, model) {
  const [orders, last] = [logs.get(file) ?? [], Date.parse(cut) / DAY];
  const seen = orders.filter(({ day }) => day <= last);
  /** @type {Map<string, number>} */
  const paid = new Map(seen.map(({ customer }) => [customer, 0]));
  for (const { customer, day, spend } of orders) {
    const soFar = paid.get(customer);
    if (soFar !== undefined && day > last && day <= last + 7 * weeks) paid.set(customer, soFar + spend);
  }
  const bytes = Buffer.from(["customer,date,spend", ...seen.map(({ line }) => line)].join("\n"));
  const settings = { margin: 1, discountRate: 0, horizonYears: weeks / 52, customers: true, ...model };
  const [brand] = analyzePanel({ name: file.replace(".gz", ""), bytes }, settings).brands;
  const actual = mean([...paid.values()]) * paid.size;
  const values = new Map(brand.customers.map((own) => [own.household, own]));
  const [low, high] = (brand.equityInterval ?? [NaN, NaN]).map((end) => Math.log(end / actual));
  /** @param {[string, number]} entry */
  const isInRange = ([customer, spend]) => {
    const [least, most] = values.get(customer)?.valueRange ?? [0, 0];
    return Number(least <= spend && spend <= most);
  };
  return {
    years: (last - orders[0].day) / 364,
    error: brand.customerEquity / actual - 1,
    rmse: Math.sqrt(mean([...paid].map(([customer, spend]) => ((values.get(customer)?.value ?? 0) - spend) ** 2))),
    band: (brand.equityInterval ?? []).map((end) => signed(end / brand.customerEquity - 1)).join(" to "),
    misses: Number(low > 0 || high < 0),
    score: high - low + 40 * Math.max(low, -high, 0),
    inRange: mean([...paid].map(isInRange)),
  };
}

/** @param {Trial} trial */
const outcome = (trial) => ({
  trial,
  ours: forecast(trial, { backtests: true }),
  paper: forecast(trial, { timingModel: "BG/BB" }),
  peer: trial.peer ?? forecast(trial, { timingModel: "Pareto/NBD", spendModel: "Gamma-Gamma" }),
});

/** Every 11 weeks from week 20, and every 31 after the second year, with 100 repeat orders behind and 13 weeks ahead. */
function regularCuts() {
  /** @type {Trial[]} */
  const trials = [];
  for (const [file, orders] of logs) {
    const weeks = Math.floor((orders[orders.length - 1].day - orders[0].day) / 7);
    for (let week = 20; week + 13 <= weeks; week += week < 104 ? 11 : 31) {
      const cut = new Date((orders[0].day + 7 * week + (week % 7)) * DAY).toISOString().slice(0, 10);
      const seen = orders.filter(({ day }) => day <= Date.parse(cut) / DAY);
      const repeats = seen.length - new Set(seen.map(({ customer }) => customer)).size;
      if (repeats >= 100) trials.push({ file, cut, weeks: Math.min(weeks - week - 1, 52) });
    }
  }
  return trials;
}

/** @typedef {ReturnType<typeof outcome>} Outcome */

/** @param {Outcome[]} all */
function summary(all) {
  /** @param {Outcome[]} some */
  const errors = (some) => {
    const [ours, peer] = [
      mean(some.map((own) => Math.abs(own.ours.error))),
      mean(some.map((own) => Math.abs(own.peer.error))),
    ];
    return `${(ours / peer).toFixed(2)} (${(100 * ours).toFixed(0)}% against ${(100 * peer).toFixed(0)}%)`;
  };
  return [
    errors(all),
    errors(all.filter(({ ours }) => ours.years >= 2)),
    errors(all.filter(({ ours }) => ours.years < 2)),
    mean(all.map(({ ours, peer }) => ours.rmse / peer.rmse)).toFixed(2),
    `${all.filter(({ ours }) => ours.misses).length} of ${all.length}`,
    mean(all.map(({ ours }) => ours.score)).toFixed(2),
    `${(100 * mean(all.map(({ ours }) => ours.inRange))).toFixed(0)}%`,
  ];
}

const [first, second] = [chosen, regularCuts()].map((trials) => trials.map(outcome));
const columns = [summary(first), summary(second)];
const figures = [
  "Mean absolute error in the total, over Pareto/NBD's",
  "The same, with two years of history or more",
  "The same, with less",
  "Root mean squared error for a customer, over Pareto/NBD's",
  "95% intervals that miss",
  "Interval score: the log width, plus 40 times any miss",
  "Customers who paid within their own 90% range",
];
/** @param {Outcome} own */
const row = ({ trial, ours, paper, peer }) => [
  trial.file.split(".")[0],
  trial.cut,
  String(trial.weeks),
  signed(ours.error),
  ours.band + (ours.misses ? ", missed" : ""),
  signed(peer.error),
  signed(paper.error),
];
const worst = second.sort((a, b) => Math.abs(b.ours.error) - Math.abs(a.ours.error)).slice(0, 4);
const heading = ["Log", "Cut", "Weeks ahead", "Our error", "Our interval", "Pareto/NBD", "BG/BB"];

console.log(`## Backtests

Seven public order logs are cut short. The [default forecast](forecast.md) then says what the customers known by the cut
will spend, and that is set beside what they did. The logs are eleven years of gifts, CDNOW (Fader and Hardie), an online
grocer (Platzer and Reutterer), a giftware wholesaler (Chen, Sain and Guo), and 84.51°'s Complete Journey: all of it, its
fuel and its beer. The method was designed on these logs, so expect larger errors on others. Only the gifts have two years.

Pareto/NBD goes with Gamma-Gamma. It is lifetimes' on the chosen cuts, and our own on the regular ones, which fall every
11 weeks from a log's week 20, and every 31 after its second year, once it has 100 repeat orders.

${table([
  ["Figure", `${first.length} chosen cuts`, `${second.length} regular cuts`],
  ...figures.map((figure, index) => [figure, columns[0][index], columns[1][index]]),
])}
The chosen cuts:

${table([heading, ...first.map(row)])}
The worst of the regular cuts:

${table([heading, ...worst.map(row)])}`);
