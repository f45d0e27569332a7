// WCAG 2.2 AA by axe, on a projector in the light and on a phone in the dark.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import * as lab from "./support.mjs";

const SCREENS = { wide: {}, phone: { viewport: { width: 390, height: 800 }, colorScheme: "dark" } };

async function faults(page, place) {
  await lab.openEverything(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ["violations"], rules: { "target-size": { enabled: true } } }),
  );
  const overflows = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
  const listed = violations.map(({ id, nodes }) => `${place}: ${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
  return overflows ? [...listed, `${place} scrolls sideways`] : listed;
}

for (const [name, options] of Object.entries(SCREENS)) {
  test(`no screen has a violation: ${name}`, () =>
    lab.visit(async (page, host) => {
      await page.locator("h1").waitFor();
      const found = await faults(page, "start");
      await lab.press(page, "Start the first lesson").click();
      await page.locator("main .exhibit").first().waitFor();
      found.push(...(await faults(page, "lesson")));
      for (const [kind, sections] of Object.entries(lab.SECTIONS)) {
        await page.goto(`${host.url}#start`);
        await lab.example(page, kind);
        for (const section of sections) {
          await lab.section(page, section);
          found.push(...(await faults(page, `${kind} ${section}`)));
        }
      }
      assert.deepEqual(found, []);
    }, options));
}

test("a chart's values can be read by keyboard", () =>
  lab.visit(async (page) => {
    await lab.example(page, "survey");
    const chart = page.locator("main .chart").first();
    await chart.focus();
    await chart.press("ArrowDown");
    const first = await chart.locator(".tip").innerText();
    await chart.press("ArrowDown");
    assert.match(first, /%/);
    assert.notEqual(await chart.locator(".tip").innerText(), first);
  }));
