// The page in real browsers, from file:// with no network.
import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { inEachBrowser, openPage, writePage } from "./browser.js";
import { assertNear, columns, pendula, refused, scratch, until } from "./support.js";
import { TRAJECTORIES } from "./trajectories.js";

const DOUBLE = writePage("double");
const STILL = { reducedMotion: "reduce" };

async function dragOnCanvas(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

inEachBrowser("the page", async (all, browser) => {
  await all.test("is one small file", () => assert.ok(statSync(new URL(DOUBLE)).size < 1_000_000));

  await all.test("has buttons, keys, a picker and sliders that work", async (t) => {
    const page = await openPage(t, browser, DOUBLE);
    await page.readoutWhere("Time", (time) => time > 0.3);
    await page.button("Pause").click();
    await page.mode("Paused");
    const paused = await page.readout("Time");
    await sleep(200);
    assert.equal(await page.readout("Time"), paused);
    await page.keyboard.press("Space");
    await page.mode("Running");
    await page.getByLabel("Speed value").fill("0.001");
    await page.button("Reset").click();
    await page.readoutWhere("Time", (time) => time < 0.1);

    await page.getByRole("slider", { name: "Gravity" }).fill("1");
    await page.getByRole("slider", { name: "Links" }).press("ArrowRight");
    await page.getByLabel(/^Mass 3 value/).fill("250 g");
    await page.keyboard.press("Enter");
    await page.getByLabel("Method").selectOption("rk4");
    assert.match(await page.savedScene(), /gravity = 30 [^]*links = 3\n[^]*mass = 1, 1, 0.25 [^]*method = rk4/);
    await page.getByLabel(/^Mass 3 value/).fill("-1");
    await page.keyboard.press("Enter");
    await page.getByRole("status").filter({ hasText: "above zero" }).waitFor();

    await page.pick("cartpole");
    await page.button("Upright").waitFor();
    await page.button("Help").click();
    await page.getByRole("dialog").getByText("Pause or resume").waitFor();
    const unnamed = await page.evaluate(() =>
      [...document.querySelectorAll("button, input, select, textarea")]
        .filter(
          (control) =>
            !(control.ariaLabel || control.labels.length || (control.matches("button") && control.textContent)),
        )
        .map((control) => control.outerHTML),
    );
    assert.deepEqual(unnamed, []);
  });

  await all.test("starts paused for reduced motion, and poses by a drag", async (t) => {
    const page = await openPage(t, browser, writePage("chain.links=1 chain.angle=90deg"), STILL);
    await page.mode("Paused");
    assert.equal(await page.readout("Time"), 0);
    const { x, y, width, height } = await page.locator("#canvas").boundingBox();
    const picture = await page.canvasPicture();
    let bob = picture.width - 1;
    while (Math.max(...picture.at(bob, height / 2)) < 100) bob--;
    await dragOnCanvas(page, [x + bob - 8, y + height / 2], [x + width / 2 - 150, y + height / 2 + 150]);
    await page.readoutWhere("Angle", (angle) => Math.abs(angle + 45) < 3);
  });

  await all.test("takes keys by their place on a Cyrillic layout, and by their letter on a Latin one", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    for (const [key, code, mode] of [
      ["к", "KeyR", "Running"],
      ["ю", "Period", "Paused"],
      ["r", "KeyO", "Running"],
      [".", "KeyE", "Paused"],
    ]) {
      await page.locator("body").dispatchEvent("keydown", { key, code });
      await page.mode(mode);
    }
  });

  await all.test("does not jump after being hidden", async (t) => {
    const page = await openPage(t, browser, DOUBLE);
    // A hidden tab gets no frames, so the next one comes much later.
    await page.evaluate(() => {
      const real = window.requestAnimationFrame;
      window.requestAnimationFrame = (callback) => real((now) => callback(now + 3_600_000));
    });
    const before = await page.readout("Time");
    await page.readoutWhere("Time", (time) => time > before + 0.3);
    assert.ok((await page.readout("Time")) < before + 60);
  });

  await all.test("draws a room, and its link opens in the page and on the command line", async (t) => {
    const page = await openPage(t, browser, writePage("room"));
    await page.keyboard.press("p");
    await page.mode("Drawing");
    for (const corner of [
      [100, 150],
      [700, 150],
      [700, 600],
    ])
      await page.mouse.click(...corner);
    await page.mouse.click(100, 500, { button: "right" });
    await page.button("New ball").click();
    await dragOnCanvas(page, [300, 250], [330, 250]);
    await page.keyboard.press("a");
    await page.readoutWhere("Speed", (speed) => speed > 1);

    await page.button("Copy link").click();
    const link = await until("the link", () => page.evaluate(() => navigator.clipboard.readText()));
    const scene = await page.savedScene();
    assert.match(scene, /vertices = ([^,\n]+, ){3}[^,\n]+\n/);
    assert.equal(pendula(["show", link]), scene);
    assert.equal(await (await openPage(t, browser, link)).savedScene(), scene);
    const csv = String(await page.download("CSV"));
    assert.equal(csv, pendula(["run", link, "--time", String(columns(csv).t.at(-1))]));
  });

  await all.test("explains a bad link, and keeps text as text", async (t) => {
    const cwd = scratch();
    const hostile = "<img src=x onerror=alert(1)>";
    writeFileSync(join(cwd, `${hostile}.ini`), `[control]\nscript = "</script>${hostile} @ENGINE@"\n`);
    const address = writePage([`${hostile}.ini`], cwd);
    const page = await openPage(t, browser, `${address}#v=1&chain.mass=${encodeURIComponent(hostile)}`);
    await page
      .getByRole("alert")
      .filter({ hasText: `chain.mass is '${hostile}'` })
      .waitFor();
    assert.equal(await page.title(), `Pendula: ${hostile}.ini`);
    assert.equal(await page.locator("#script").inputValue(), `</script>${hostile} @ENGINE@`);
    assert.equal(await page.locator("img").count(), 0);
  });

  await all.test("applies a controller as it is typed, and outlives an endless loop", async (t) => {
    const page = await openPage(t, browser, writePage("cartpole control.law=script view.speed=4"));
    const [box, status] = [page.getByRole("textbox", { name: "Controller" }), page.locator("#script-status")];
    await page.button("Run this controller").click();
    await page.readoutWhere("Angle", (angle) => Math.abs((Math.abs(angle) % 360) - 180) < 0.5);
    await box.fill("const x = sin(PI / 2); print('mass', sys.M); u = x * sys.M");
    await page.readoutWhere("u", (u) => u === 5);
    await page.locator("#log", { hasText: "mass 5" }).waitFor();
    await box.fill("u = (");
    await status.filter({ hasText: "last good" }).waitFor();
    assert.equal(await page.readout("u"), 5);
    for (const [body, words] of Object.entries({ "\nu = nonsense": "line 2", "while (true) {}": "endless loop" })) {
      await box.fill(body);
      await status.filter({ hasText: words }).waitFor();
      await page.readoutWhere("u", (u) => u === 0);
    }
    const time = await page.readout("Time");
    await page.readoutWhere("Time", (later) => later > time + 0.2);
    await box.fill("u = 3");
    await page.readoutWhere("u", (u) => u === 3);
  });

  await all.test("runs a link's code only after a click", async (t) => {
    const link = `${DOUBLE}#v=1&world.system=cart&control.law=script&control.script=u%3D7`;
    const page = await openPage(t, browser, link);
    await page.readoutWhere("Time", (time) => time > 0.3);
    assert.equal(await page.readout("u"), 0);
    const run = (options) => page.evaluate(([link, options]) => window.pendula.run(link, options), [link, options]);
    await assert.rejects(run({ time: 0 }), /trust/);
    assert.deepEqual(columns(await run({ time: 0, trust: true })).u, [7]);
    await page.button("Run this controller").click();
    await page.readoutWhere("u", (u) => u === 7);
  });

  await all.test("plans a swing-up, and explores the fractal", async (t) => {
    const page = await openPage(t, browser, writePage("cartpole2 view.speed=4"));
    await page.locator("#readouts dd", { hasText: "balancing" }).waitFor();
    await page.pick("double");
    await page.button("Explorer").click();
    await page.button("Zoom in").waitFor();
    await until("workers to explore", () => page.workers().length > 0);
    const before = await page.savedScene();
    await page.mouse.click(700, 300);
    assert.notEqual((await page.savedScene()).match(/angle = .*/)[0], before.match(/angle = .*/)[0]);
  });

  await all.test("gives the command line's bits after 1,000 s", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    const run = (scene, options) => page.evaluate((given) => window.pendula.run(...given), [scene, options]);
    for (const { scene, time, every, words } of TRAJECTORIES)
      assert.equal(await run(scene, { time, every }), pendula(words), scene);
    assert.equal(await run("room", { time: 5, impacts: true }), pendula("run room --time 5 --impacts"));
    assert.equal(
      await run("double", { skip: 2, time: 1, every: 0.5, select: ["kinetic", "t", "lean2"] }),
      pendula("run double --skip 2 --time 1 --every 0.5 --select kinetic,t,lean2"),
    );
    await assert.rejects(run("double", { select: "kinetik" }), /no column 'kinetik'/);
    const copies = "double ensemble.count=5 ensemble.spread=1";
    const [here, there] = [await run(copies, { time: 1, every: "1/2" }), pendula(`run ${copies} --time 1 --every 1/2`)];
    columns(there).angle2.forEach((angle, row) => assertNear(columns(here).angle2[row], angle, 1e-12));
    await assert.rejects(run("double chain.lenght=2"), /chain\.length/);

    const cwd = scratch();
    const body = "u = u / 2 + g * t - state.angle[1] * sys.l + state.dx * sys.dt - state.x / sys.M;";
    writeFileSync(join(cwd, "law.c"), body);
    const script = await run(`cartpole2 control.law=script control.script="${body}"`, { time: 1, every: 0.5 });
    assert.equal(script, pendula("run cartpole2 control.law=law.c --time 1 --every 0.5", { cwd }));
  });
});

test("web refuses what a page could not run", () => {
  refused("web cartpole control.law=law.c -o a.html", 2, /control\.law=script/);
  refused("web room ball.x=99 -o a.html", 2, /inside|outside/);
  refused("web double", 2, /-o FILE/);
});
