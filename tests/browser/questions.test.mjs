// A file that leaves a doubt gets one question, and what was settled travels with the figures.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import * as lab from "./support.mjs";

const fixture = (name) => readFileSync(join(lab.root, "tests/projects", name));
const lines = fixture("panel.csv").toString().trim().split("\n").slice(1);
/** The test panel as an order log, with `amount` as each line's last cell. */
function log(amount = (spend) => spend) {
  const rows = lines.map((line) => line.split(","));
  const cells = rows.map(([id, week, , , , spend]) => `ann${id}@example.com,${week},${amount(spend, Number(id))}\n`);
  return `Email,Week,Amount\n${cells.join("")}`;
}
const unzipped = (path) =>
  Object.values(unzipSync(readFileSync(path)))
    .map((bytes) => strFromU8(bytes, true))
    .join("");
const equity = (page) => page.locator(".figures b").first().innerText();

async function results(page) {
  await lab.press(page, "See the results").click();
  await lab.settled(page);
  return equity(page);
}

async function open(page, host, content) {
  await page.goto(`${host.url}#start`);
  await lab.upload(page, "panel", lab.csv("orders.csv", content));
}

test("a wild amount is shown, left out by one button, and can be taken back", () =>
  lab.visit(async (page, host) => {
    await open(page, host, log());
    const clean = await results(page);
    await open(page, host, `${log()}ann1@example.com,9,4999\n`);
    assert.match(await page.getByRole("group", { name: "The rows in question" }).innerText(), /4999/);
    await lab.press(page, "Leave out 1 line").click();
    await lab.settled(page);
    assert.equal(await results(page), clean);
    assert.match(await page.locator(".caution").innerText(), /Left out 1 of/);

    await lab.section(page, "Data");
    await page.getByLabel("Keep amounts that are far above").check();
    await lab.settled(page);
    assert.notEqual(await results(page), clean);
    assert.match(await page.locator(".caution").innerText(), /Kept 1 line/);
  }));

test("rates and a missing amount are typed in", () =>
  lab.visit(async (page, host) => {
    await open(page, host, log());
    const clean = await results(page);
    const mixed = log((spend, id) => (id % 5 ? `£${spend}` : `¥${(spend * 200).toFixed(0)}`));
    await open(page, host, mixed);
    await lab.type(page, "1 ¥ is worth", "0.005");
    assert.equal(await results(page), clean.replace("$", "£"));

    await open(page, host, log(() => "").replace(",Amount", ",Note"));
    await lab.type(page, "Amount of a purchase", "5");
    await results(page);
    assert.match(await page.locator(".caution").innerText(), /taken to be worth 5/);
  }));

test("addresses are on screen and in the list, and in a project only by choice", () =>
  lab.visit(async (page, host) => {
    await open(page, host, log());
    await lab.section(page, "Customers");
    await lab.type(page, "Find a customer", "ANN1@");
    assert.match(await page.locator("#households").innerText(), /ann1@example\.com/);
    const list = await lab.download(page, lab.press(page, "Download all customers"));
    assert.match(readFileSync(list, "utf8"), /ann1@example\.com/);
    await lab.section(page, "Report");
    assert.doesNotMatch(await lab.text(page), /example\.com/);
    for (const button of ["PowerPoint deck", "Excel workbook", "Save project"]) {
      assert.doesNotMatch(unzipped(await lab.download(page, lab.press(page, button))), /example\.com/, button);
    }
    await lab.section(page, "Data");
    await page.getByLabel("Keep the real ids").check();
    assert.match(unzipped(await lab.download(page, lab.press(page, "Save project"))), /ann1@example\.com/);
  }));

test("a format 1 project that now raises a question keeps its settings", () =>
  lab.visit(async (page) => {
    const parts = unzipSync(fixture("panel-1.celab"));
    const tables = JSON.parse(strFromU8(parts["tables.json"]));
    const { columns } = tables.content[0];
    const spend = columns.findIndex((column) => column.name === "spend");
    const codes = new Uint32Array(parts["table0.u32"].slice().buffer);
    codes[(spend + 1) * lines.length] = columns[spend].texts.push("9000") - 1;
    const edited = { "tables.json": strToU8(JSON.stringify(tables)), "table0.u32": new Uint8Array(codes.buffer) };
    const buffer = Buffer.from(zipSync({ ...parts, ...edited }));
    await page.getByLabel("Open a project").setInputFiles({ name: "old.celab", mimeType: "application/zip", buffer });
    await lab.press(page, "Leave out 1 line").click();
    await lab.settled(page);
    assert.match(await results(page), /^€/);
    assert.match(await lab.text(page), /a margin of 40%/);
  }));

test("a tracker with grids of brands by occasions takes two actions", lab.withReference, () =>
  lab.visit(async (page) => {
    await lab.upload(page, "survey", lab.reference("raw/tracker-brand-by-occasion.sav"));
    await page.getByRole("button", { name: /Most recent visit/ }).click();
    await lab.settled(page);
    assert.match(await results(page), /^\$/);
    assert.doesNotMatch(await lab.text(page), /retention|switch/i);
  }),
);
