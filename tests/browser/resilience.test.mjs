// Workers that die, work that is cancelled, and users who do not wait.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as lab from "./support.mjs";

/** Lists the page's workers, and those that ran jobs. `holdsJobs` withholds jobs, and `holdsAll` every request. */
function watchWorkers() {
  const Original = Worker;
  [window.workers, window.pool] = [new Set(), new Set()];
  window.Worker = class extends Original {
    constructor(url) {
      super(url);
      window.workers.add(this);
    }
    postMessage(message, transfer) {
      // A request starts with its place in `Request`, where `Work` is the first.
      const isJob = message.request?.[0] === 0;
      if (isJob) window.pool.add(this);
      if (!((window.holdsJobs && isJob) || (window.holdsAll && message.request))) super.postMessage(message, transfer);
    }
    terminate() {
      window.workers.delete(this);
      super.terminate();
    }
  };
}

/** While `isSlow` is set, requests wait until `release` is called, as if their worker were busy. */
function delayRequests() {
  const post = Worker.prototype.postMessage;
  window.delayed = [];
  window.release = () => {
    window.isSlow = false;
    window.delayed.splice(0).forEach((send) => send());
  };
  Worker.prototype.postMessage = function (message) {
    const send = () => post.call(this, message);
    if (window.isSlow && message.request) window.delayed.push(send);
    else send();
  };
}

function drop(page, name) {
  const send = ([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([content], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  };
  return page.evaluate(send, [name, readFileSync(join(lab.root, "tests/projects", name), "utf8")]);
}

test("when its workers die the page says so, and carries on", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "survey");
      const [equity] = await lab.amounts(page);
      await page.evaluate(() => [...window.workers].forEach((worker) => worker.dispatchEvent(new Event("error"))));
      assert.match(await page.getByRole("alert").innerText(), /stopped unexpectedly/);
      await lab.settled(page);
      await lab.type(page, /^Margin/, "30");
      await lab.assertShows(page, 2 * equity, 0.01);
    },
    { before: watchWorkers },
  ));

test("a cancelled job resumes to the same result", () =>
  lab.visit(
    async (page, host) => {
      await lab.example(page, "panel");
      const finished = await lab.text(page);
      await page.evaluate(() => (window.holdsJobs = true));
      await page.goto(`${host.url}#start`);
      await lab.question(page, "panel").getByRole("button", { name: "Open example" }).click();
      await page.locator(".jobs").getByRole("button", { name: "Cancel" }).click();
      assert.notEqual(await lab.text(page), finished);
      await page.evaluate(() => (window.holdsJobs = false));
      await lab.press(page, "Resume").click();
      await lab.settled(page);
      assert.equal(await lab.text(page), finished);
    },
    { before: watchWorkers },
  ));

test("a report whose background work was cancelled cannot be exported until it is resumed", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "panel");
      await page.evaluate(() => (window.holdsJobs = true));
      await page.getByRole("link", { name: "Report" }).click();
      await page.locator(".jobs").getByRole("button", { name: "Cancel" }).click();
      assert.match(await lab.text(page), /Provisional/);
      assert.doesNotMatch(await lab.text(page), /\+5\.6%/);
      assert.ok(await lab.press(page, "PowerPoint deck").isDisabled());
      await page.evaluate(() => (window.holdsJobs = false));
      await lab.press(page, "Resume").click();
      await lab.settled(page);
      assert.doesNotMatch(await lab.text(page), /Provisional/);
      assert.match(await lab.download(page, lab.press(page, "PowerPoint deck")), /pptx$/);
    },
    { before: watchWorkers },
  ));

test("files opened over one another leave the last, and no pile of workers", () =>
  lab.visit(
    async (page, host) => {
      await lab.example(page, "survey");
      const alone = await lab.text(page);
      for (let turn = 0; turn < 12; turn++) {
        await page.goto(`${host.url}#start`);
        await lab
          .question(page, turn % 2 ? "survey" : "panel")
          .getByRole("button", { name: "Open example" })
          .click();
        await page.locator(".desk").waitFor();
      }
      await lab.settled(page);
      assert.equal(await lab.text(page), alone);
      assert.ok((await page.evaluate(() => window.workers.size)) <= 8);
    },
    { before: watchWorkers },
  ));

test("a slider dragged during a bootstrap ends where it would have", () =>
  lab.visit(async (page) => {
    await lab.example(page, "panel");
    await page.getByRole("link", { name: "Promotions" }).click();
    const slider = page.getByRole("slider", { name: "Depth of the cut" });
    const start = await slider.inputValue();
    for (const depth of ["0.1", "0.15", "0.2", "0.45", start]) await slider.fill(depth);
    await lab.settled(page);
    const dragged = await lab.text(page);
    await page.reload();
    await lab.example(page, "panel");
    await lab.section(page, "Promotions");
    assert.equal(await lab.text(page), dragged);
  }));

test("one brand's jobs are spread over the pool, and the pool's size changes nothing", async () => {
  const rows = readFileSync(join(lab.root, "tests/projects/panel.csv"), "utf8").replace("brand", "note");
  const reports = [];
  for (const cores of [1, 4]) {
    const before = `(${watchWorkers})(); Object.defineProperty(navigator, "hardwareConcurrency", { value: ${cores} })`;
    const use = async (page) => {
      await lab.upload(page, "panel", lab.csv("one.csv", rows));
      await lab.section(page, "Equity over time");
      assert.equal(await page.evaluate(() => window.pool.size), cores);
      await lab.section(page, "Report");
      reports.push(await lab.text(page));
    };
    await lab.visit(use, { before });
  }
  assert.equal(reports[0], reports[1]);
});

test("an opening or a download that is cancelled leaves the analysis as it was", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "survey");
      const before = await lab.text(page);
      const cancel = async (start) => {
        await page.evaluate(() => (window.holdsAll = true));
        await start();
        await page.locator(".waiting").waitFor();
        await page.evaluate(() => (window.holdsAll = false));
        await page.locator(".waiting").getByRole("button", { name: "Cancel" }).click();
        await lab.section(page, "Equity");
        assert.equal(await lab.text(page), before);
      };
      await cancel(() => drop(page, "panel.csv"));
      await lab.section(page, "Report");
      await cancel(() => lab.press(page, "Excel workbook").click());
      await lab.section(page, "Report");
      assert.match(await lab.download(page, lab.press(page, "Excel workbook")), /xlsx$/);
    },
    { before: watchWorkers },
  ));

test("a file dropped during a fit takes over", () =>
  lab.visit(
    async (page) => {
      await page.evaluate(() => (window.holdsAll = true));
      await drop(page, "panel.csv");
      await page.evaluate(() => (window.holdsAll = false));
      await drop(page, "survey.csv");
      await lab.settled(page);
      assert.equal(await page.locator("header .file").innerText(), "survey.csv");
      assert.equal(await page.evaluate(() => window.workers.size), 1);
    },
    { before: watchWorkers },
  ));

test("a cancel after the file has changed on disk loses nothing", () =>
  lab.visit(
    async (page) => {
      const path = join(lab.scratch(), "survey.csv");
      copyFileSync(join(lab.root, "tests/projects/survey.csv"), path);
      await lab.upload(page, "survey", path);
      await lab.type(page, /^Margin/, "30");
      const before = await lab.text(page);
      rmSync(path);
      await page.evaluate(() => (window.isSlow = true));
      await page
        .getByLabel(/^Margin/)
        .first()
        .fill("50");
      await page.locator(".waiting").getByRole("button", { name: "Cancel" }).click();
      await page.evaluate(() => window.release());
      await lab.settled(page);
      assert.equal(await lab.text(page), before);
      assert.match(await lab.download(page, lab.press(page, "Save project")), /celab$/);
    },
    { before: delayRequests },
  ));

test("what is changed while a project is being written still counts as unsaved", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "survey");
      const isGuarded = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
      await page.evaluate(() => (window.isSlow = true));
      await lab.press(page, "Save project").click();
      const margin = page.getByLabel(/^Margin/).first();
      await margin.fill("50");
      await margin.press("Tab");
      await Promise.all([page.waitForEvent("download"), page.evaluate(() => window.release())]);
      await lab.settled(page);
      assert.equal(await isGuarded(), true);
      await lab.download(page, lab.press(page, "Save project"));
      assert.equal(await isGuarded(), false);
    },
    { before: delayRequests },
  ));

test("a save to this device that a cancel interrupts is made again", () =>
  lab.visit(
    async (page) => {
      await lab.example(page, "survey");
      const before = await lab.text(page);
      await page.evaluate(() => (window.isSlow = true));
      await page.getByLabel("Keep on this device").check();
      await page.waitForFunction(() => window.delayed.length === 1);
      await page
        .getByLabel(/^Margin/)
        .first()
        .fill("50");
      await page.locator(".waiting").getByRole("button", { name: "Cancel" }).click();
      await page.evaluate(() => window.release());
      await page.getByText("Kept", { exact: true }).waitFor();
      await page.reload();
      await lab.settled(page);
      assert.equal(await lab.text(page), before);
    },
    { before: delayRequests },
  ));
