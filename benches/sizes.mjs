// Lists what a user downloads.
import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { table } from "./support.mjs";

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
  ["The single file", megabytes(readFileSync("dist/customer-equity.html").length), "4 MB"],
  ["The site's first screen, gzipped", megabytes(gzipped("dist", /^(index|app-|icon\.svg)/)), "0.5 MB"],
  ["A first result from a CSV, gzipped", megabytes(gzipped("dist", /^(index|app-|icon\.svg|worker)/)), "1.5 MB"],
  ["The whole site, gzipped", megabytes(gzipped("dist", /^(?!customer-equity)/)), "3 MB"],
  ["The JavaScript package, gzipped", megabytes(gzipped("pkg", /\.(js|wasm)$/)), ""],
])}
A first result is over its limit: the engine holds both analyses, the readers of raw exports, the tables of old text
encodings and the project file. The workers are built for size, since at \`opt-level\` 2 or 3 the site and the single
file would be over theirs too.`);
