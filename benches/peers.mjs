// Times the wasm build beside the Python peers, each on one thread, and checks that the answers agree.
// It prints the times, or with the argument "values" the answers.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { analyzePanel, analyzeSurvey, initSync } from "../pkg/customer_equity.js";
import { duration, jobs, table } from "./support.mjs";

const [DATA, WORK] = ["../shared/data", "target/bench"];
initSync({ module: readFileSync("pkg/customer_equity_bg.wasm") });
const survey = jobs.survey(11, 100_000, 5, 13, false);
writeFileSync(`${WORK}/survey.csv`, survey);
const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
const peers = JSON.parse(execFileSync("python", ["benches/peers.py", DATA, WORK], { env, encoding: "utf8" }));

const yogurt = { name: "yogurt.csv", bytes: readFileSync(`${DATA}/yogurt.csv`) };
function weekly() {
  const brands = ["Maker 759", "Maker 1487", "Private"];
  const result = analyzePanel(yogurt, { paperSettings: true, warmUpPeriods: 18, brands });
  return result.brands.flatMap((brand) => brand.evolution).map((moment) => moment.logLikelihood ?? NaN);
}

function fileToRoi() {
  const initiatives = [{ name: "Shift", cost: 1000, shifts: { "Driver 1": 0.2 } }];
  const settings = { eigenvalueCutoff: 0, brandConstants: false, initiatives };
  return [analyzeSurvey({ name: "survey.csv", bytes: survey }, settings).logLikelihood];
}

/** @param {jobs.Job} job */
const prepared = (job) => () => [...job.run()];
const cdnow = readFileSync(`${WORK}/cdnow.csv`);

const forecast = () => [analyzePanel({ name: "cdnow.csv", bytes: cdnow }).brands[0].customerEquity];

/** @typedef {(ours: number, peer: number) => boolean} Agreement */
/** @type {Agreement} */
const atLeast = (ours, peer) => ours > peer - 0.01 && ours < 0.99 * peer;
/** @type {Agreement} */
const close = (ours, peer) => Math.abs(ours - peer) < 1e-3 * Math.abs(peer) + 1e-9;

/** @type {[string, string, string, number, () => number[], Agreement][]} */
const JOBS = [
  ["weekly", "108 weekly BG/BB fits of the yogurt panel; ours from file to equity", "lifetimes", 100, weekly, atLeast],
  ["logit", "100,000 respondents × 5 brands × 17 variables; ours from file to ROI", "xlogit", 5, fileToRoi, atLeast],
  ["pareto", "Pareto/NBD, 23,570 CDNOW customers", "lifetimes", 12, prepared(jobs.Job.timing(cdnow, true)), atLeast],
  [
    "forecast",
    "Each CDNOW customer's value: our default forecast, from the file, beside Pareto/NBD",
    "lifetimes",
    5,
    forecast,
    close,
  ],
  ["bgnbd", "BG/NBD, CDNOW", "lifetimes", 5, prepared(jobs.Job.timing(cdnow, false)), atLeast],
  ["spend", "Gamma-Gamma, CDNOW", "lifetimes", 5, prepared(jobs.Job.spend(readFileSync(`${WORK}/spends.csv`))), close],
  [
    "mixed",
    "Mixed logit, electricity data, 600 draws",
    "xlogit",
    5,
    prepared(jobs.Job.mixed_logit(readFileSync(`${DATA}/choices/electricity_long.csv`))),
    atLeast,
  ],
  [
    "responses",
    "VAR with 1,000 resampled responses",
    "statsmodels",
    20,
    prepared(jobs.Job.responses(readFileSync(`${WORK}/series.csv`))),
    close,
  ],
];

const speeds = [["Job", "Ours", "Peer", "Ratio", "Target"]];
const values = [["Job", "Peer", "Our value", "Peer's value", "Values that agree"]];
for (const [key, name, peerName, target, run, agrees] of JOBS) {
  let [best, ours] = [Infinity, [NaN]];
  for (let runs = 0, spent = 0; runs < 3 || spent < 1000; runs++) {
    const start = performance.now();
    ours = run();
    best = Math.min(best, performance.now() - start);
    spent += performance.now() - start;
  }
  /** @type {{ seconds: number, answer: (number | null)[] }} */
  const { seconds, answer } = peers[key];
  const ratio = (1000 * seconds) / best;
  speeds.push([
    name,
    duration(best),
    `${peerName}, ${duration(1000 * seconds)}`,
    `${Number(ratio.toPrecision(2))}×`,
    `${target}×`,
  ]);
  // Different models have no answer to agree on.
  if (answer.length === 0) continue;
  const pairs = answer.flatMap((peer, index) => (peer === null ? [] : [[ours[index], peer]]));
  const agreeing = pairs.filter(([own, peer]) => agrees(own, peer)).length;
  const failed = answer.length > pairs.length ? `; the peer failed on ${answer.length - pairs.length} more` : "";
  values.push([
    name.split(";")[0],
    peerName,
    ...(pairs[0] ?? [NaN, NaN]).map((value) => value.toFixed(3)),
    `${agreeing} of ${pairs.length}${failed}`,
  ]);
  if (agreeing < pairs.length) process.exitCode = 1;
}
const pages = {
  speeds: `Measured on ${availableParallelism()} cores of ${cpus()[0].model}, with Node.js ${process.versions.node}.

## Beside the Python peers

Each side runs on one thread, and its best run counts. Peers get merged histories and warm starts, and their clocks
start with the data in memory. lifetimes makes the weekly fits once, without DET, and its failed fits count in its time.
The run fails unless [the answers agree](accuracy.md#beside-the-python-peers).

${table(speeds)}`,
  values: `## Beside the Python peers

The value is the log-likelihood, or the first parameter or response where the job has none. A log-likelihood agrees if
it is the peer's to 0.01 or up to 1% higher, as where the peer stops on a lower peak. Other values agree to 0.1%.

${table(values)}`,
};
console.log(process.argv[2] === "values" ? pages.values : pages.speeds);
