// Both analyses through the page. Expected amounts come from the reference cases, or from laws.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as lab from "./support.mjs";

const expected = (name) => JSON.parse(readFileSync(lab.reference(`../cases/${name}.json`))).expected;

test("the cracker survey shows the reference equity and ROI", lab.withReference, () =>
  lab.visit(async (page) => {
    const { brands, initiatives } = expected("survey-cracker");
    await lab.upload(page, "survey", lab.reference("cracker.csv"));
    assert.equal(await page.locator(".badge").count(), 2);
    await lab.type(page, /^Customers in the market/, "43,745,051");
    for (const brand of brands) await lab.assertShows(page, brand.customerEquity);

    await page.getByLabel("Your brand").selectOption("nabisco");
    await lab.section(page, "Initiatives");
    await lab.press(page, "Add an initiative").click();
    await lab.type(page, /^Cost now/, "1m");
    const first = await page.getByRole("button", { name: /^Stop shifting/ }).getAttribute("aria-label");
    if (!first.endsWith("Display")) {
      await page.getByLabel("Add a driver").selectOption("Display");
      await lab.press(page, first).click();
    }
    await page.getByRole("slider", { name: "Display" }).fill("0.05");
    await lab.settled(page);
    await lab.assertShows(page, initiatives[0].equityChange);
    assert.match(await lab.text(page), /\+?11%|10\.8%/);
  }),
);

test("the yogurt panel shows the reference equity, which follows the margin", lab.withReference, () =>
  lab.visit(async (page) => {
    const { brands } = expected("panel-yogurt");
    await lab.upload(page, "panel", lab.reference("yogurt.csv"));
    await lab.openEverything(page);
    await page.getByLabel(/^Purchases/).selectOption({ label: "BG/BB" });
    await page.getByLabel("Value customers by").selectOption({ label: "Units × the mean price" });
    await lab.settled(page);
    for (const brand of brands.slice(0, 2)) await lab.assertShows(page, brand.customerEquity, 0.01);
    await lab.type(page, /^Margin/, "30");
    await lab.assertShows(page, brands[0].customerEquity / 2, 0.01);
    await lab.press(page, "Undo").click();
    await lab.settled(page);
    await lab.assertShows(page, brands[0].customerEquity, 0.01);
    await lab.press(page, "Redo").click();
    await lab.settled(page);
    await lab.assertShows(page, brands[0].customerEquity / 2, 0.01);
  }),
);

const FINDINGS = {
  survey: {
    Data: /600 respondents/,
    Drivers: /Convenient schedule/,
    Equity: /Kestrel/,
    Initiatives: /More leg room/,
    Budget: /budget/i,
    Checks: /probit/i,
  },
  panel: {
    Data: /138 weeks/,
    "Equity over time": /Tuppence/,
    Forecast: /Had you run this after week/,
    Customers: /Chance active/,
    Promotions: /lasting effect/i,
    Checks: /Pareto\/NBD/,
  },
};
for (const [kind, findings] of Object.entries(FINDINGS)) {
  test(`each section of the ${kind} example has its finding, and shows its workings`, () =>
    lab.visit(async (page) => {
      await lab.example(page, kind);
      for (const [name, finding] of Object.entries(findings)) {
        await lab.section(page, name);
        await lab.openEverything(page);
        const shown = await lab.text(page);
        assert.match(shown, finding);
        assert.doesNotMatch(shown, /NaN|undefined|\binf\b/);
        assert.equal(await page.locator("main .method").count(), await page.locator("main .exhibit[id]").count(), name);
      }
    }));
}

test("a slider at zero loses the whole cost, and a scenario keeps what it was", () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    await lab.section(page, "Scenarios");
    await lab.press(page, "Keep the current assumptions as a scenario").click();
    await lab.section(page, "Initiatives");
    const before = await lab.text(page);
    assert.doesNotMatch(await page.locator("section.card").first().innerText(), /−100%/);
    await page.getByRole("slider", { name: "Cabin comfort" }).fill("0");
    await lab.settled(page);
    assert.match(await page.locator("section.card").first().innerText(), /−100%/);
    await lab.section(page, "Scenarios");
    await lab.press(page, "Use these assumptions").click();
    await lab.section(page, "Initiatives");
    assert.equal(await lab.text(page), before);
  }));

test("George buys brand A with probability 0.70, and then 0.64", () =>
  lab.visit(async (page) => {
    await lab.press(page, "Start the first lesson").click();
    await page.locator("main .exhibit").first().waitFor();
    await lab.openEverything(page);
    assert.match(await lab.text(page), /70(\.0)?%[\s\S]*64(\.0)?%/);
  }));

test("a household can be found in the list, and the list downloaded", () =>
  lab.visit(async (page) => {
    await lab.example(page, "panel");
    await lab.section(page, "Customers");
    const file = readFileSync(await lab.download(page, lab.press(page, "Download all households")), "utf8");
    const id = file.split("\n")[500].split(",")[0];
    await lab.type(page, "Find a household", id);
    await page.locator("#households").getByRole("button", { name: id, exact: true }).click();
    await lab.settled(page);
    assert.match(await lab.text(page), new RegExp(`Household ${id}\\b`));
  }));
