// Edits through the page's own controls. tests/engine/lab has the same for the state behind them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as lab from "./support.mjs";

async function undo(page) {
  await lab.press(page, "Undo").click();
  await lab.settled(page);
}

test("a brand renamed under Data keeps its figures, and Undo takes the name back", () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    const before = await lab.text(page);
    await lab.section(page, "Data");
    await lab.openEverything(page);
    await lab.type(page, "Brand 2", "Zenith");
    await lab.section(page, "Equity");
    assert.equal(await lab.text(page), before.replaceAll("Kestrel", "Zenith"));
    await undo(page);
    assert.equal(await lab.text(page), before);
  }));

test("a refused edit is explained beside its field, which goes back, and Redo stays", () =>
  lab.visit(async (page) => {
    await lab.example(page, "panel");
    await lab.type(page, /^Margin/, "22");
    await undo(page);
    await lab.openEverything(page);
    await lab.type(page, /^Warm-up/, "900");
    const [field, alert] = [page.getByLabel(/^Warm-up/), page.getByRole("alert")];
    assert.match(await alert.innerText(), /warm-up cannot be 900 weeks/i);
    assert.ok(Math.abs((await alert.boundingBox()).y - (await field.boundingBox()).y) < 80);
    assert.equal(await field.inputValue(), "");
    assert.ok(await lab.press(page, "Redo").isEnabled());
  }));

test("a driver cannot take another's name, and says so beside the field", () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    await lab.section(page, "Data");
    await lab.type(page, "Driver name of Cabin comfort", "Fair prices");
    assert.match(await page.locator(".field .fault").innerText(), /Another driver is called/);
    assert.equal(await page.getByLabel("Driver name of Cabin comfort").inputValue(), "Cabin comfort");
  }));

test("a band's value that is edited from 1,500 to 1,600 is sixteen hundred", () =>
  lab.visit(async (page) => {
    const [header, ...rows] = readFileSync(join(lab.root, "tests/projects/survey.csv"), "utf8").trim().split("\n");
    const banded = rows.map((row, index) => row.split(",").with(4, index % 2 ? "$1000-$2000" : "$500-$1000"));
    await lab.upload(page, "survey", lab.csv("bands.csv", [header, ...banded].join("\n")));
    await lab.section(page, "Data");
    await lab.openEverything(page);
    const band = page.getByLabel("$1000-$2000");
    assert.equal(await band.inputValue(), "1,500");
    await lab.type(page, /\$1000-\$2000/, "1,600");
    assert.equal(await band.inputValue(), "1,600");
  }));

test("the next wave says what has changed", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "survey", lab.reference("qualtrics.csv"));
    await lab.section(page, "Data");
    for (const [name, change] of [
      ["renumbered", /Renumbered, and matched by wording/],
      ["new-brand", /New among the brands: "Zephyr"/],
      ["question-dropped", /No longer asked/],
    ]) {
      await page.getByLabel("Open the next wave").setInputFiles(lab.reference(`raw/wave-${name}.csv`));
      await lab.settled(page);
      assert.match(await lab.text(page), change);
      assert.ok(await lab.press(page, "See the results").isVisible());
      await undo(page);
    }
  }),
);
