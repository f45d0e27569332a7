// Workers that die, work that is cancelled, and users who do not wait.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lab from "./support.mjs";

/** Lists the page's workers, and withholds requests for long jobs while `holdsJobs` is set. */
function watchWorkers() {
  const Original = Worker;
  window.workers = new Set();
  window.Worker = class extends Original {
    postMessage(message) {
      window.workers.add(this);
      // A request starts with its place in `Request`, where `Work` is the eighth.
      if (!(window.holdsJobs && message.request?.[0] === 7)) super.postMessage(message);
    }
    terminate() {
      window.workers.delete(this);
      super.terminate();
    }
  };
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
