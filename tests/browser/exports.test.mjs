// Each export, with brands whose names look like a formula and like markup.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { strFromU8, unzipSync } from "fflate";
import * as lab from "./support.mjs";

const survey = readFileSync(join(lab.root, "tests/projects/survey.csv"), "utf8");
const awkward = lab.csv("awkward.csv", survey.replaceAll("Norvik", "=1+1").replaceAll("Kestrel", "<b>"));
const pdfText = (path) => execFileSync("pdftotext", [path, "-"], { encoding: "utf8" });

function openedInLibreOffice(path) {
  const profile = `-env:UserInstallation=file://${dirname(path)}/profile`;
  execFileSync("soffice", [profile, "--headless", "--convert-to", "pdf", "--outdir", dirname(path), path], {
    stdio: "ignore",
  });
  return pdfText(path.replace(/\.\w+$/, ".pdf"));
}

test("the workbook, the deck and the printed report keep names as text", () =>
  lab.visit(async (page) => {
    await lab.upload(page, "survey", awkward);
    await lab.section(page, "Report");
    await page.getByLabel("Add a logo").setInputFiles(join(lab.root, "www/icon-192.png"));
    await page.getByLabel("=1+1", { exact: true }).fill("#aa0055");
    await page.getByAltText("Logo").waitFor();
    await lab.settled(page);
    const [workbook, deck] = [
      await lab.download(page, lab.press(page, "Excel workbook")),
      await lab.download(page, lab.press(page, "PowerPoint deck")),
    ];
    const report = join(lab.scratch(), "report.pdf");
    await page.pdf({ path: report });
    for (const text of [openedInLibreOffice(workbook), openedInLibreOffice(deck), pdfText(report)]) {
      assert.ok(text.includes("=1+1") && text.includes("<b>"));
    }
    const parts = (path, pattern) =>
      Object.entries(unzipSync(readFileSync(path)))
        .filter(([name]) => pattern.test(name))
        .map(([, bytes]) => strFromU8(bytes))
        .join("");
    assert.match(parts(workbook, /charts\/chart/), /AA0055/i);
    assert.doesNotMatch(parts(workbook, /worksheets\/sheet/), /<f>/);
    assert.match(parts(deck, /slides\/slide/), /<a:tbl>/);
  }));

test("a table is copied as cells, and a chart is copied and saved as a picture", () =>
  lab.visit(
    async (page) => {
      await lab.upload(page, "survey", awkward);
      await page.getByText("Copy or save").first().click();
      const clipboard = async (button, type) => {
        await page.evaluate(() => navigator.clipboard.writeText(""));
        await lab.press(page, button).click();
        for (;;) {
          const read = async (wanted) => {
            const [item] = await navigator.clipboard.read();
            return item?.types.includes(wanted) ? (await item.getType(wanted)).text() : "";
          };
          const content = await page.evaluate(read, type).catch(() => "");
          if (content) return content;
        }
      };
      assert.match(await clipboard("Copy table", "text/plain"), /^'=1\+1\t/m);
      assert.match(await clipboard("Copy table", "text/html"), /&lt;b&gt;/);
      assert.match(await clipboard("Copy PNG", "image/png"), /^.PNG/);
      assert.match(await clipboard("Copy SVG", "text/plain"), /^<svg/);
      assert.match(readFileSync(await lab.download(page, lab.press(page, "Save SVG")), "utf8"), /&lt;b&gt;/);
      assert.match(readFileSync(await lab.download(page, lab.press(page, "Save PNG")), "latin1"), /^.PNG/);
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  ));

test("a lecturer's seeded example downloads with its true parameters, and so do the templates", () =>
  lab.visit(async (page) => {
    await page.getByText("Example from a seed").click();
    const truth = await lab.download(page, lab.press(page, "Download the survey's true parameters"));
    const data = await lab.download(page, lab.press(page, "Download the survey"));
    assert.equal(readFileSync(data, "utf8").trim().split("\n").length - 1, JSON.parse(readFileSync(truth)).respondents);
    await page.getByText("Templates", { exact: true }).click();
    for (const button of ["Questionnaire", "Survey template"]) {
      assert.match(readFileSync(await lab.download(page, lab.press(page, button)), "utf8"), /Rival A/);
    }
  }));
