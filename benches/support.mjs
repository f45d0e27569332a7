// The benchmarks' own wasm module, and their tables.
import { readFileSync } from "node:fs";
import * as jobs from "../target/bench/jobs.js";

jobs.initSync({ module: readFileSync(new URL("../target/bench/jobs_bg.wasm", import.meta.url)) });
export { jobs };

/** @param {(string | number)[][]} rows the first is the header */
export function table([header, ...rows]) {
  const lines = [header, header.map((_, column) => (column ? "---:" : "---")), ...rows];
  return `${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`;
}

/** @param {number} milliseconds */
export const duration = (milliseconds) =>
  milliseconds < 1000 ? `${Number(milliseconds.toPrecision(2))} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
