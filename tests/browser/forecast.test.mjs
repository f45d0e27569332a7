// The Forecast section, and the assumptions that only it has.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as lab from "./support.mjs";

const reference = (path) => JSON.parse(readFileSync(lab.reference(`../cases/${path}`), "utf8"));

test("a shop's log gives its true equity, its record and its channels, in a firm's words", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "panel", lab.reference("shops/gift-shop-2025-12.csv.gz"));
    await lab.press(page, "See the results").click();
    await lab.settled(page);
    await lab.type(page, /^Margin/, "40");
    const truth = reference("shops/equity-gift-shop-2025-12.json").expected.brands[0].customerEquity;
    const headline = Number(/\$([\d.]+)\sm/.exec(await lab.lead(page))?.[1]) * 1e6;
    assert.ok(Math.abs(headline / truth - 1) < 0.1, await lab.lead(page));
    assert.match(await lab.lead(page), /and rising/);
    assert.match(await lab.text(page), /95%: .*Backtest error/s);

    await lab.section(page, "Forecast");
    const text = await lab.text(page);
    assert.match(text, /Had you run this on .* came in/);
    assert.match(text, /A customer from "Organic" pays .* as one from "Affiliate"/);
    assert.match(text, /more often than usual in December/);
    assert.doesNotMatch(text, /household/i);
  }),
);

test("a season can be typed, taken from a file and given up, and prices can rise", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "panel", lab.reference("raw/year-end-peak.csv"));
    await lab.press(page, "See the results").click();
    await lab.settled(page);
    assert.match(await lab.lead(page), /cannot show a trend/);
    await lab.section(page, "Forecast");
    const learned = await lab.lead(page);

    await page.locator("summary", { hasText: /^Season$/ }).click();
    await lab.type(page, "Jun", "300");
    assert.match(await page.locator("#season").innerText(), /usual in June, .* that you gave/);
    const file = page.getByLabel("Use a file of monthly sales");
    await file.setInputFiles(lab.csv("sales.csv", "Month,Sales\nJan,1\nFeb,2\n"));
    await page.getByText(/There are no sales for March/).waitFor();
    const months = Array.from({ length: 12 }, (_, month) => `2022-${month + 1}-01,${month === 8 ? 1300 : 100}`);
    await file.setInputFiles(lab.csv("sales.csv", ["Month,Sales", ...months].join("\n")));
    await lab.settled(page);
    assert.equal(await page.getByLabel("Sep", { exact: true }).inputValue(), "650");
    await lab.press(page, "Learn it from the orders").click();
    await lab.settled(page);
    assert.equal(await lab.lead(page), learned);

    await lab.type(page, /^Price trend/, "10");
    assert.notEqual(await lab.lead(page), learned);
    assert.match(await lab.text(page), /with prices rising 10% a year/);
  }),
);
