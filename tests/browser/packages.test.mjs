// The JavaScript package and the Rust library, used from a folder outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root, scratch } from "./support.mjs";

const survey = JSON.stringify(join(root, "tests/projects/survey.csv"));
const runIn =
  (cwd) =>
  (command, ...options) =>
    execFileSync(command, options, { cwd, encoding: "utf8", stdio: "pipe" }).trim();

test("the packed package installs, type-checks and runs", () => {
  const folder = scratch();
  const run = runIn(folder);
  writeFileSync(join(folder, "package.json"), "{}");
  run("npm", "install", "--offline", "--no-audit", `./${run("npm", "pack", "--silent", join(root, "pkg"))}`);
  writeFileSync(
    join(folder, "use.mjs"),
    `import { readFileSync } from "node:fs";
    import { analyzeSurvey, initSync } from "customer-equity";
    initSync({ module: readFileSync("node_modules/customer-equity/customer_equity_bg.wasm") });
    const { brands } = analyzeSurvey({ name: "survey.csv", bytes: readFileSync(${survey}) }, { margin: 0.2 });
    console.log(brands.reduce((sum, brand) => sum + brand.equityShare, 0).toFixed(6));`,
  );
  const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
  run(
    join(root, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--allowJs",
    "--checkJs",
    "--module",
    "nodenext",
    ...types,
    "use.mjs",
  );
  assert.equal(run("node", "use.mjs"), "1.000000");
});

test("the library builds from its git URL, and runs", () => {
  const folder = scratch();
  mkdirSync(join(folder, "src"));
  copyFileSync(join(root, "Cargo.lock"), join(folder, "Cargo.lock"));
  writeFileSync(
    join(folder, "Cargo.toml"),
    `[package]\nname = "user"\nedition = "2024"\n[dependencies]\ncustomer-equity.git = "${pathToFileURL(root)}"\n[profile.dev]\ndebug = false\n`,
  );
  writeFileSync(
    join(folder, "src/main.rs"),
    `fn main() {
      let file = customer_equity::Source { name: "survey.csv", bytes: &std::fs::read(${survey}).unwrap() };
      let brands = customer_equity::analyze_survey(file, &Default::default()).unwrap().result.brands;
      println!("{:.6}", brands.iter().map(|brand| brand.equity_share).sum::<f64>());
    }`,
  );
  assert.equal(runIn(folder)("cargo", "run", "--quiet", "--target-dir", join(root, "target/outside")), "1.000000");
});
