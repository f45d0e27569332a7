// Real exports and bad files, through the page alone.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import * as lab from "./support.mjs";

test("every real export opens in the Data section with its table", lab.withReference, () =>
  lab.visit(async (page, host) => {
    for (const name of readdirSync(lab.reference("exports")).filter((name) => /\.(csv|z?sav)$/.test(name))) {
      await page.goto(`${host.url}#start`);
      await lab.upload(page, "survey", lab.reference(`exports/${name}`));
      assert.ok((await page.locator(".preview tbody tr").count()) > 0, name);
      assert.ok((await page.locator("body").innerText()).includes(name), name);
    }
  }),
);

test("an SPSS tracker with no frequency reaches a result", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "survey", lab.reference("exports/phone.sav"));
    await lab.type(page, "Purchases a year", "0.5");
    await lab.press(page, "See the results").click();
    await lab.settled(page);
    assert.ok((await lab.amounts(page)).some((amount) => amount > 0));
    await lab.section(page, "Drivers");
    await lab.openEverything(page);
    assert.ok((await page.locator("main table").first().locator("tbody tr").count()) >= 19);
  }),
);

test("a raw till export reaches a result", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "panel", lab.reference("yogurt-raw.csv"));
    await lab.press(page, "See the results").click();
    await lab.settled(page);
    assert.ok((await lab.amounts(page)).some((amount) => amount > 0));
    assert.ok((await page.locator("main svg").count()) > 0);
  }),
);

test("a pasted table and a Qualtrics export give what the plain file gives", lab.withReference, () =>
  lab.visit(async (page, host) => {
    await lab.upload(page, "survey", lab.reference("cracker.csv"));
    const plain = await lab.amounts(page);
    await page.goto(`${host.url}#start`);
    await lab.question(page, "survey").getByText("Or paste a table").click();
    const pasted = readFileSync(lab.reference("cracker.csv"), "utf8").replaceAll(",", "\t");
    await page.getByLabel(/^Cells copied/).evaluate((area, cells) => {
      area.value = cells;
      area.dispatchEvent(new Event("input", { bubbles: true }));
    }, pasted);
    await lab.press(page, "Read this table").click();
    await lab.settled(page);
    assert.deepEqual(await lab.amounts(page), plain);

    const { settings, expected } = JSON.parse(readFileSync(lab.reference("../cases/import-qualtrics-csv.json")));
    await page.goto(`${host.url}#start`);
    await lab.upload(page, "survey", lab.reference("qualtrics.csv"));
    await lab.section(page, "Equity");
    await lab.type(page, /^Customers in the market/, String(settings.population));
    await lab.assertShows(page, expected.brands[0].customerEquity, 0.01);
  }),
);

test("a bad cell is named, and the open analysis stays", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    const before = await lab.text(page);
    await lab.press(page, "Open another").click();
    await lab.upload(page, "survey", lab.reference("bad-word-in-rating.csv"));
    assert.match(await page.getByRole("alert").first().innerText(), /bad-word-in-rating\.csv, row \d+, column "/);
    await lab.press(page, "Discard this file").click();
    await lab.settled(page);
    assert.equal(await lab.text(page), before);
  }),
);
