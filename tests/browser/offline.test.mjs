// The single file and the installed site. Every visit also fails on a request to another host.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import * as lab from "./support.mjs";

const dist = join(lab.root, "dist");
const SINGLE = "customer-equity.html";
const url = pathToFileURL(join(dist, SINGLE)).href;

test("the downloads are within their limits", () => {
  const files = readdirSync(dist).filter((name) => name !== SINGLE);
  const gzipped = (names) =>
    names.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name)), { level: 9 }).length, 0);
  assert.ok(readFileSync(join(dist, SINGLE)).length <= 4e6);
  assert.ok(gzipped(files.filter((name) => /^(index|app-|icon\.svg)/.test(name))) <= 0.5e6);
  assert.ok(gzipped(files) <= 3e6);
});

test("the single file works from disk with no network, and never stores", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "panel");
      assert.match(await lab.text(page), /Tuppence/);
      await lab.press(page, "Open another").click();
      await lab.example(page, "survey");
      await lab.download(page, lab.press(page, "Save project"));
      assert.equal(await page.getByLabel("Keep on this device").count(), 0);
      assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
    },
    { url, offline: true },
  ));

for (const [name, options] of Object.entries({ site: {}, "single file": { url } })) {
  test(`the ${name}'s policy stops a request to another origin`, () =>
    lab.visit(async (page, _host, faults) => {
      const other = await lab.serve();
      let reached = false;
      other.edit = (_name, bytes) => ((reached = true), bytes);
      await lab.example(page, "survey");
      const send = (address) =>
        fetch(address, { mode: "no-cors" }).then(
          () => "sent",
          () => "stopped",
        );
      const outcomes = await Promise.all([page, page.workers()[0]].map((scope) => scope.evaluate(send, other.url)));
      other.close();
      assert.deepEqual([outcomes, reached], [["stopped", "stopped"], false]);
      // The browser reports each refusal as an error.
      await page.waitForTimeout(200);
      faults.length = 0;
    }, options));
}

test("the site works offline after one visit, and offers an update", () =>
  lab.visit(async (page, host) => {
    await page.evaluate(() => navigator.serviceWorker.ready);
    await page.context().setOffline(true);
    await page.reload();
    await lab.example(page, "survey");
    assert.match(await lab.lead(page), /Kestrel/);

    await page.context().setOffline(false);
    const edits = { "service-worker.js": ['"version":"', '"version":"next'], "index.html": ["<title>", "<title>New "] };
    host.edit = (name, bytes) => (edits[name] ? String(bytes).replace(...edits[name]) : bytes);
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await Promise.all([page.waitForEvent("load"), lab.press(page, "Update").click()]);
    assert.match(await page.title(), /^New /);
  }));

test("a CSV needs no reader of other formats, and a workbook fetches it", lab.withReference, () =>
  lab.visit(
    async (page) => {
      const fetched = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      await lab.upload(page, "survey", lab.reference("cracker.csv"));
      assert.doesNotMatch(String(await fetched()), /formats/);
      await lab.press(page, "Open another").click();
      await lab.upload(page, "survey", lab.reference("workbook.xlsx"));
      assert.match(String(await fetched()), /formats/);
    },
    { serviceWorkers: "block" },
  ),
);
