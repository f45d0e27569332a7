// Project files, and what is kept on the device.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lab from "./support.mjs";

const databases = (page) => page.evaluate(async () => (await indexedDB.databases()).length + localStorage.length);
const margin = (page) =>
  page
    .getByLabel(/^Margin/)
    .first()
    .inputValue();
const kept = (page) => page.getByText("Kept", { exact: true }).waitFor();
const warnsOnClosing = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

for (const kind of ["survey", "panel"]) {
  test(`a ${kind} project reopens to the same page, and nothing is stored unasked`, () =>
    lab.visit(async (page) => {
      await lab.example(page, kind);
      await lab.type(page, /^Margin/, "22");
      const before = await lab.text(page);
      assert.ok((await warnsOnClosing(page)) && (await page.getByText("Unsaved").isVisible()));
      const project = await lab.download(page, lab.press(page, "Save project"));
      assert.ok(!(await warnsOnClosing(page)));
      await page.reload();
      assert.equal(await databases(page), 0);
      await page.getByLabel("Open a project").setInputFiles(project);
      await lab.settled(page);
      assert.equal(await lab.text(page), before);
    }));
}

test("kept work survives a reload and a second tab, until it is forgotten", () =>
  lab.visit(async (page, host) => {
    await lab.example(page, "survey");
    await page.getByLabel("Keep on this device").check();
    await lab.type(page, /^Margin/, "22");
    await kept(page);

    const other = await page.context().newPage();
    await other.goto(host.url);
    await other.getByRole("button", { name: /Airline survey/ }).click();
    await lab.settled(other);
    assert.equal(await margin(other), "22");
    await lab.type(other, /^Margin/, "33");
    await kept(other);

    for (const [tab, own] of [
      [page, "22"],
      [other, "33"],
    ]) {
      await tab.reload();
      await lab.settled(tab);
      assert.equal(await margin(tab), own);
    }
    await lab.press(other, "Open another").click();
    other.once("dialog", (dialog) => dialog.dismiss());
    await lab.press(other, "Forget everything").click();
    assert.equal(await databases(page), 1);
    other.once("dialog", (dialog) => dialog.accept());
    await lab.press(other, "Forget everything").click();
    await other.getByText("Nothing is kept").waitFor();
    assert.equal(await databases(page), 0);
    assert.ok(!(await page.getByLabel("Keep on this device").isChecked()));
  }));

test("keeping asks for lasting storage, and a copy that another tab deletes is no longer said to be kept", () =>
  lab.visit(
    async (page, host) => {
      await lab.example(page, "survey");
      await page.getByLabel("Keep on this device").check();
      await kept(page);
      assert.ok(await page.evaluate(() => window.hasAsked));
      const other = await page.context().newPage();
      await other.goto(host.url);
      await other.getByRole("button", { name: /Airline survey/ }).click();
      await kept(other);
      await page.getByLabel("Keep on this device").uncheck();
      await other.getByText("Unsaved").waitFor();
      assert.ok(!(await other.getByLabel("Keep on this device").isChecked()));
    },
    { before: () => Object.assign(navigator.storage ?? {}, { persist: async () => (window.hasAsked = true) }) },
  ));

test("a save that fails is reported", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "survey");
      await lab.type(page, /^Margin/, "22");
      await page.getByLabel("Keep on this device").check();
      assert.match(await page.getByRole("alert").innerText(), /could not be kept/);
      assert.ok(await warnsOnClosing(page));
    },
    {
      before: () => {
        IDBObjectStore.prototype.put = () => {
          throw new DOMException("full", "QuotaExceededError");
        };
      },
    },
  ));
