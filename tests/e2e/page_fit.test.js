// Fitting a recording in the page, against a pendulum that is integrated here and against the command line.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bring, inEachBrowser, openPage, writePage } from "./browser.js";
import { assertNear, pendula, readPicture, scratch, until } from "./support.js";

const GRAVITY = 9.79;
const LENGTH = 0.62;
const cwd = scratch();
const PHONE = { viewport: { width: 360, height: 680 }, hasTouch: true, colorScheme: "light" };

/** Rows of [t, angle] at 30 frames a second, by the leapfrog method, with a milliradian of repeatable noise. */
function swing(seconds, friction = (rate) => 0.05 * rate) {
  const step = 1 / 3000;
  let [angle, rate, seed] = [0.5, 0, 1];
  const noise = () => ((seed = (seed * 16807) % 2147483647) / 2147483647 - 0.5) * 0.0035;
  const kick = () => (rate -= (step / 2) * ((GRAVITY / LENGTH) * Math.sin(angle) + friction(rate)));
  return Array.from({ length: 30 * seconds }, (_, frame) => {
    const row = [frame / 30, angle + noise()];
    for (let i = 0; i < 100; i++) {
      kick();
      angle += step * rate;
      kick();
    }
    return row;
  });
}

const table = (header, rows, gap = ",") =>
  [...header, ...rows.map((row) => row.map((cell) => cell.toFixed(5)).join(gap)), ""].join("\n");

const TILT = 0.03;
const track = ([t, angle]) => [t, 0.1 + LENGTH * Math.sin(angle + TILT), 0.7 - LENGTH * Math.cos(angle + TILT)];
const TRACKED = table(["mass A", "t\tx\ty"], swing(8).map(track), "\t");
const ANGLES = table(["t (s),angle (rad)"], swing(8));

async function openPanel(t, browser, scene = "double", options = {}) {
  const page = await openPage(t, browser, writePage(scene), options);
  return Object.assign(page, {
    async saved(what, name) {
      writeFileSync(join(cwd, name), await page.download(what, `Save ${what}`));
      return join(cwd, name);
    },
    drop: (name, contents) => bring(page, "drop", contents, name),
    async choose(name, contents) {
      if (!(await page.locator("#fit").count())) await page.button("Fit a recording…").click();
      writeFileSync(join(cwd, name), contents);
      await page.getByLabel("Recording", { exact: true }).setInputFiles(join(cwd, name));
    },
    field: (name) => page.locator("#fit").getByLabel(name, { exact: true }),
    says: (words) => page.locator("#fit").getByText(words).first().waitFor(),
    /** Presses Fit, and gives the first value and its error. */
    async fit(button = "Fit") {
      await page.evaluate(() => document.querySelector(".fit-findings")?.remove());
      await page.button(button).click();
      const text = await page.locator(".fit-findings dd").first().textContent();
      return text
        .match(/^(\S+) ± (\S+)/)
        .slice(1)
        .map(Number);
    },
  });
}

inEachBrowser("the fit in the page", async (all, browser) => {
  await all.test("finds g from a Tracker export on any scene, at one press", async (t) => {
    const page = await openPanel(t, browser, "room", PHONE);
    await page.drop("swing.txt", TRACKED);
    await page.says("from the file, if in m");
    const [g, error] = await page.fit();
    assertNear(g, GRAVITY, 2 * error);
    assert.ok(error < 0.02, `${error}`);
    await page.says(/camera is tilted.* 1\.7\d* ±/);
    assert.equal(await page.locator(".fit-warnings li").count(), 0);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });

  await all.test("gives the command line's numbers, scene and figure", async (t) => {
    const page = await openPanel(t, browser);
    await page.choose("angles.csv", ANGLES);
    await page.field("Length").fill("62 cm");
    await page.getByText("Correct the reading").click();
    await page.field("From").fill("1.5");
    await page.fit();
    const free = await page
      .locator(".fit-value:has(:checked) .fit-field input[id]")
      .evaluateAll((fields) => fields.map(({ id }) => id.replace("fit-", "")));
    const report = pendula(
      `fit chain.links=1 chain.length=62cm --data angles.csv --from 1.5 --free ${free} --save command.ini`,
      { cwd },
    );
    const shown = await page.locator(".fit-findings dd").evaluateAll((all) => all.map((dd) => dd.firstChild.data));
    assert.equal(shown.length, free.length);
    for (const text of shown) assert.ok(report.includes(` ${text} `), `${text} is not in\n${report}`);
    const run = (scene) => pendula(["run", scene, "--time", "2"], { cwd });
    assert.equal(run(await page.saved("scene", "page.ini")), run("command.ini"));

    const figure = readPicture(await page.saved("figure", "page.png"));
    assert.deepEqual([figure.width, figure.height], [1600, 1200]);
    assert.ok(Math.min(...figure.at(2, 2)) > 240, "it is on white, though the page is dark");
    for (const half of [0, 600]) {
      let blue = 0;
      for (let y = half; y < half + 600; y++)
        for (let x = 0; x < 1600; x++) blue += figure.at(x, y)[2] > figure.at(x, y)[0] + 80;
      assert.ok(blue > 1000, `the panel from ${half} has ${blue} pixels of data`);
    }
  });

  await all.test("keeps the recording and the form through a reload, until it is closed", async (t) => {
    const page = await openPanel(t, browser);
    await page.drop("angles.csv", ANGLES);
    await page.field("Length").fill("62 cm");
    await page.field("Error of Length").fill("0.002");
    await page.field("Fit Damping").uncheck();
    await page.getByText("Correct the reading").click();
    await page.field("From").fill("1.5");
    await page.field("From").blur();
    const found = await page.fit();
    await page.reload();
    await until("the form", async () => (await page.field("Length").inputValue()) === "62 cm");
    assert.equal(await page.field("From").inputValue(), "1.5");
    assert.deepEqual(await page.fit(), found);
    assert.equal(await page.locator(".fit-findings dd").count(), 1);
    await page.locator("#fit").getByText("Close").click();
    await page.reload().then(page.started);
    assert.equal(await page.locator("#fit").count(), 0);
  });

  await all.test("asks for a length that the file lacks, and carries its error into g", async (t) => {
    const page = await openPanel(t, browser);
    await page.choose("angles.csv", ANGLES);
    await page.button("Fit").click();
    await page.says("The file does not give Length");
    await page.field("Length").fill("-1");
    await page.button("Fit").click();
    await page.says(/Length.*above zero/);
    await page.field("Length").fill("0,62");
    await page.field("Error of Length").fill("some");
    await page.button("Fit").click();
    await page.says(/error of Length is "some"/);
    await page.field("Error of Length").fill("5mm");
    const [g, error] = await page.fit();
    assertNear(g, GRAVITY, 0.003);
    assertNear(error, (GRAVITY * 0.005) / LENGTH, 0.001);

    await page.field("Fit Gravity").uncheck();
    await page.says("from before your change");
    await page.field("Gravity").fill(`${GRAVITY}`);
    await page.field("Fit Length").check();
    assertNear((await page.fit())[0], LENGTH, 0.0003);

    await page.choose("another.csv", ANGLES);
    await page.says("measure it");
    assert.equal(await page.field("Length").inputValue(), "");
  });

  await all.test("plays the recording as a ghost", async (t) => {
    const page = await openPanel(t, browser, "double", { reducedMotion: "reduce" });
    await page.drop("swing.txt", TRACKED);
    await page.fit();
    await page.button("Close").first().click();
    assertNear(await page.readout("Angle"), (0.5 * 180) / Math.PI, 0.2);
    // With the pendulum on the left, only the ghost is on the right.
    await page.getByLabel(/^Start angle.* value/).fill("-60");
    await page.keyboard.press("Enter");
    await page.readoutWhere("Angle", (angle) => angle < -59);
    const { width, height, at } = await page.canvasPicture();
    const slopes = [];
    for (let y = Math.round(0.7 * height); y < height; y++)
      for (let x = Math.round(0.55 * width); x < width; x++)
        if (Math.max(...at(x, y)) > 90) slopes.push(Math.atan2(x - width / 2, y - height / 2));
    assertNear(slopes.reduce((sum, slope) => sum + slope, 0) / slopes.length, 0.5, 0.01);
  });

  await all.test("reads a table once it is told the columns, their units and the rate", async (t) => {
    const page = await openPanel(t, browser);
    const rows = swing(8).map(([, angle], frame) => [frame % 7, (angle * 180) / Math.PI, 3]);
    await page.choose("bare.csv", table([], rows));
    await page.getByRole("alert").getByText("bare.csv").waitFor();
    assert.ok(await page.button("Fit").isHidden());
    await page.field("Column 2 holds").selectOption("angle1");
    await page.field("Unit of Column 2").selectOption("deg");
    await page.field("Rate").fill("30");
    await page.field("To").fill("5");
    await page.keyboard.press("Tab");
    await page.says(/^151 rows/);
    await page.field("Length").fill("0.62");
    assertNear((await page.fit())[0], GRAVITY, 0.005);
  });

  await all.test("fits the run that is chosen, and offers the friction that a warning names", async (t) => {
    const page = await openPanel(t, browser);
    const dry = swing(8, (rate) => 0.15 * Math.sign(rate));
    const header = [1, 2].map((run) => `Time (s) Run #${run},Angle (rad) Run #${run}`).join();
    await page.choose(
      "runs.csv",
      table(
        [header],
        swing(8).map((row, i) => [...row, ...dry[i]]),
      ),
    );
    await page.field("Run").selectOption("2");
    await page.says(/angle1 is .*Run #2/);
    await page.field("Length").fill("0.62");
    await page.fit();
    assertNear((await page.fit("Fit Dry friction too"))[0], GRAVITY, 0.005);
    const friction = await page.locator(".fit-findings dt:text-is('Dry friction') + dd").textContent();
    assertNear(parseFloat(friction), 0.15 * LENGTH ** 2, 0.002);
  });

  await all.test("shows progress while it fits, and can be cancelled", async (t) => {
    const page = await openPanel(t, browser);
    await page.choose("chaos.csv", pendula("run triple --time 20 --every 1/60"));
    await page.field("Length 1").fill("0.5");
    for (const name of ["Fit Length 2", "Fit Length 3"]) await page.field(name).check();
    await page.getByRole("progressbar", { includeHidden: true }).evaluate(
      (bar) =>
        new Promise((resolve) => {
          new MutationObserver((_, observer) => {
            if (bar.position <= 0) return;
            observer.disconnect();
            resolve(bar.nextElementSibling.click());
          }).observe(bar, { attributes: true });
          bar.previousElementSibling.click();
        }),
    );
    await page.button("Fit").waitFor();
    assert.equal(await page.locator(".fit-findings").count(), 0);
    await page.drop("swing.txt", TRACKED);
    await page.says("swing.txt");
    assertNear((await page.fit())[0], GRAVITY, 0.02);
  });

  await all.test("takes a short or a sideways table for a recording, and not for a room", async (t) => {
    const page = await openPanel(t, browser, "room");
    const sideways = [0, 1].map((column) => swing(2).map((row) => row[column]));
    await page.drop("sideways.csv", table([], sideways));
    await page.says(/sideways\.csv.*rows/);
    await page.button("Close").click();
    await page.drop("short.csv", table(["Time (s),angle (rad)"], swing(0.5)));
    await page.says("short.csv");
  });

  await all.test("refuses what is no recording, and keeps a user's text as text", async (t) => {
    const page = await openPanel(t, browser);
    for (const [name, contents, reason] of [
      ["empty.csv", "", /empty\.csv is empty/],
      ["book.xlsx", "PK\x03\x04\0\0\0\0[Content_Types].xml xl/workbook.xml", /book\.xlsx.*CSV/],
      ["notes.txt", "Lab 3\nBring a ruler.\n", /notes\.txt:/],
    ]) {
      await (name === "empty.csv" ? page.choose : page.drop)(name, contents);
      await page.says(reason);
      assert.ok(await page.button("Fit").isHidden());
    }
    const markup = "<img src=x onerror=alert(1)> %s%n";
    const rows = swing(3).map((row) => [...track(row), 1]);
    await page.drop(`${markup}.csv`, table([`t,x,y,${markup}`], rows));
    await page.getByText("Correct the reading").click();
    await page.field(`${markup} holds`).waitFor();
    await page.fit();
    await page.says(`${markup}.csv`);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(readFileSync(await page.saved("scene", "page.ini"), "utf8"), /gravity = 9\.[78]/);
  });
});
