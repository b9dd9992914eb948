// The page's controller box, in real browsers.
import assert from "node:assert/strict";
import { bring, inEachBrowser, openPage, writePage } from "./browser.js";
import { assertNear, columns, until } from "./support.js";

const CARTPOLE = writePage("cartpole view.speed=4");

async function openBox(t, browser, address, options) {
  const page = await openPage(t, browser, address, options);
  await page.getByText("Your own controller").click();
  return Object.assign(page, {
    editor: page.getByRole("textbox", { name: "Controller" }),
    says: (words) => page.locator("#script-status", { hasText: words }).waitFor(),
    banner: (words) => page.locator("#notice", { hasText: words }).waitFor({ state: "attached" }),
  });
}

/** The columns of a scene under this code. */
const runCode = async (page, scene, code, options) =>
  columns(
    await page.evaluate(
      (given) => window.pendula.run(...given),
      [[...scene.split(" "), "control.law=script", `control.script=${code}`], options],
    ),
  );

inEachBrowser("the controller box", async (all, browser) => {
  await all.test("takes every way of giving u", async (t) => {
    const page = await openPage(t, browser, CARTPOLE);
    for (const [code, expected] of Object.entries({
      "const u = 100 * t": [0, 1, 2],
      "let u = 3; u += 1 // done": [4, 4, 4],
      "var u = u + 1": [1, 2, 3],
      "u += 2": [2, 4, 6],
      "if (t === 0) u = 5": [5, 5, 5],
      "return sys.M": [5, 5, 5],
      "function control(state, sys, u, t) { return u + sys.M }": [5, 10, 15],
      "let calls = 0; const control = () => ++calls + 100 * t": [1, 3, 5],
      "function control(state) { u = state.x < 0 ? 7 : 0 }": [7, 7, 7],
      "function control(gain) { return gain * sys.l } u = control(3)": [6, 6, 6],
      "const control = 8; u = control": [8, 8, 8],
    }))
      assert.deepEqual((await runCode(page, "cartpole", code, { time: 0.02, every: 0.01 })).u, expected, code);
    await assert.rejects(runCode(page, "cartpole", "u = state.y", { time: 0.02 }), /u is undefined/);
  });

  await all.test("has a twin for a mechanism's text, which loses nothing", async (t) => {
    const page = await openPage(t, browser, writePage("elastic"));
    await page.getByText("Edit the mechanism").click();
    const box = page.getByRole("textbox", { name: "Scene text" });
    const typed = (await until("the text", () => box.inputValue())).replace("m = 0.5 kg", "m = 0.5 kg  # <b>mine");
    await box.evaluate((area) => {
      const end = area.value.indexOf("m = 0.5 kg") + "m = 0.5 kg".length;
      area.focus();
      area.setSelectionRange(end, end);
    });
    await page.keyboard.type("  # <b>mine");
    await page.enter("m", "2");
    const kept = typed.replace("0.5 kg  #", "2 kg    #");
    await until("the new mass", async () => (await box.inputValue()) === kept);
    const broken = kept.replace("r*sin(a)", "r*sin(angle)");
    await box.evaluate((area, text) => {
      area.value = text;
      area.dispatchEvent(new Event("input"));
    }, broken);
    await page.notice("The last good version goes on");
    await page.reload();
    assert.equal(await page.locator("#scene-box u").textContent(), "angle");
    assert.equal(await box.inputValue(), broken);
    await page.fieldShows("m", "2");

    await box.press("Control+End");
    await page.keyboard.type("# last");
    await page.keyboard.down("Alt");
    assert.match(await page.evaluate(() => decodeURIComponent(location.hash)), /#.last/, "before Alt-Left");
    await page.keyboard.up("Alt");
    const saved = await page.savedScene();
    await page.pick("double");
    await bring(page, "drop", saved, "mine.ini");
    await page.isNamed("mine.ini (edited)");
    assert.equal(await box.inputValue(), `${broken}# last`);
    await box.fill(kept);
    await page.fieldShows("m", "2");
  });

  await all.test("says what is true after each edit", async (t) => {
    const page = await openBox(t, browser, CARTPOLE);
    await page.editor.fill("\n\nu = 2 +* 3");
    await page.says(/^Line 3: .* The law is still swingup\.$/);
    assert.equal(await page.locator("#line-numbers mark").textContent(), "3");
    await page.getByLabel("Law", { exact: true }).selectOption("script");
    await page.says(/^Line 3: .* u is 0\.$/);
    await page.readoutWhere("u", (u) => u === 0);
    for (const [code, words] of Object.entries({
      "const force = 1": "has not set u",
      "function control() {}": "has not set u",
      "u = 1": /^Running\.$/,
      "\nif (t) {\n": /^Line 2: something is unfinished.* last good version/,
      "double k = 2;": "this is JavaScript",
      "\nu = nonsense": /line 2: nonsense is not defined\. u is 0/,
      "u = ]": /^Line 1: .* u is 0\.$/,
    })) {
      await page.editor.fill(code);
      await page.says(words);
    }
    await page.editor.fill("u = missing");
    await page.banner("missing is not defined");
    await page.button("Pause").click();
    await page.editor.fill("u = 1");
    await page.says("paused");
    await page.banner(/^(?!.*(missing|u is 0))/);
  });

  await all.test("runs its own code again after Undo", async (t) => {
    const page = await openBox(t, browser, CARTPOLE);
    await page.editor.fill("u = 1");
    await page.readoutWhere("u", (u) => u === 1);
    await page.button("Plots").click();
    await page.editor.fill("u = 2");
    await page.readoutWhere("u", (u) => u === 2);
    await page.editor.blur();
    await page.keyboard.press("z");
    await page.readoutWhere("u", (u) => u === 1);
  });

  await all.test("prints objects readably", async (t) => {
    const page = await openBox(t, browser, writePage("cartpole chain.angle=0"));
    await page.editor.fill("memory.self = memory; print(sys, memory); print(state); u = 0");
    await page
      .locator("#log", { hasText: "{l: 2, m: 1, M: 5, d: 1, dt: 0.01, links: 1, target: 0, limit: 200} {self: {self:" })
      .waitFor();
    await page.locator("#log", { hasText: /\{x: [-\d.e]{1,9}, dx: .*, angle: \[[-\d.e]+\]/ }).waitFor();
  });

  await all.test("shows a phone its error, and offers a start near upright after a fall", async (t) => {
    const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
    const page = await openBox(t, browser, writePage("cartpole chain.angle=175deg control.law=lqr"), phone);
    await page.editor.fill("u = (;");
    await page.banner("Line 1");
    const { y, height } = await page.locator("#notice").boundingBox();
    assert.ok(y >= 0 && y + height <= 844);
    await page.editor.fill("u = 5");
    await page.banner("Near upright");
    await page.editor.fill("u = -400 * (state.a - PI) - 150 * state.da");
    await page.says("Running");
    await page.button("Start near upright").click();
    assert.match(await page.savedScene(), /angle = 170deg/);
    await page.readoutWhere("Time", (time) => time > 2);
    assertNear(await page.readout("Angle"), 180, 3);
  });

  await all.test("has starters that do what they say", async (t) => {
    const page = await openBox(t, browser, CARTPOLE, { reducedMotion: "reduce" });
    const starterOf = async (scene) => {
      await page.goto(writePage(scene));
      return until("the starter", () => page.locator("#script").inputValue());
    };
    const lean = (rows) => Math.PI - Math.abs(rows.angle1.at(-1) % (2 * Math.PI));
    assertNear(lean(await runCode(page, "cartpole", await starterOf("cartpole"), { time: 12, every: 12 })), 0, 0.01);
    for (const scene of ["acrobot", "cartpole2", "rope"]) {
      const starter = await starterOf(scene);
      const free = `${scene} chain.angle=60deg chain.damping=0 chain.drag=0`;
      const { energy } = await runCode(page, free, starter, { time: 0.5, every: 0.5 });
      assert.ok(energy[1] < energy[0] - 1e-6, `${scene} goes from ${energy[0]} J to ${energy[1]} J`);
      assert.equal(starter.includes("Balances"), scene !== "rope");
      if (scene === "rope") continue;
      assertNear(lean(await runCode(page, `${scene} chain.angle=179deg`, starter, { time: 6, every: 6 })), 0, 0.01);
    }
  });
});
