// The page keeps the user's work, and its keys do what the footer says.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { bring, inEachBrowser, openPage, writePage } from "./browser.js";
import { pendula, scratch, until } from "./support.js";

const DOUBLE = writePage("double");
const STILL = { reducedMotion: "reduce" };

const address = (page) => page.evaluate(() => location.href);
const entries = (page) => page.evaluate(() => history.length);
const go = (page, steps) => page.evaluate((steps) => history.go(steps), steps);
const reload = (page) => page.reload().then(page.started);

async function openFile(page, name, contents) {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  await page.locator("#file").setInputFiles(path);
}

async function copyLink(page) {
  await page.button("Copy link").click();
  await page.notice("Link copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function serve(t, file) {
  const server = createServer((_, reply) => reply.setHeader("Content-Type", "text/html").end(readFileSync(file)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

inEachBrowser("the work in the page", async (all, browser) => {
  await all.test("is shared from the header on a wide screen, which stays one row", async (t) => {
    const page = await openPage(t, browser, DOUBLE, { ...STILL, viewport: { width: 1280, height: 720 } });
    assert.ok((await page.locator("header").boundingBox()).height < 60);
    assert.ok(await page.locator("header #copy-link").isVisible());
    await page.getByText("Your own controller").click();
    await until("the whole box", async () => {
      const { y, height } = await page.locator("#controller").boundingBox();
      return y + height < 722;
    });
    await page.setViewportSize({ width: 1000, height: 720 });
    await page.locator("aside #copy-link").waitFor();
  });

  for (const from of ["a file", "a server"])
    await all.test(`follows Reload, Back and Forward, from ${from}`, async (t) => {
      const home = from === "a file" ? DOUBLE : await serve(t, new URL(DOUBLE));
      const page = await openPage(t, browser, home, { ...STILL, offline: false, colorScheme: "light" });
      const before = await entries(page);
      const slider = await page.getByRole("slider", { name: "Gravity" }).boundingBox();
      await page.mouse.move(slider.x + 10, slider.y + 5);
      await page.mouse.down();
      await page.mouse.move(slider.x + slider.width + 5, slider.y + 5, { steps: 12 });
      await page.mouse.up();
      await page.fieldShows("Gravity", "30");
      assert.doesNotMatch(await copyLink(page), /theme/);
      await page.enter("Length 1", "2");
      await reload(page);
      await page.isNamed("double (edited)");
      await page.fieldShows("Length 1", "2");
      assert.equal(await entries(page), before + 1);

      await page.pick("rope");
      await page.isNamed("rope");
      await page.locator("#scenes").click();
      await go(page, -1);
      await page.locator("#gallery").waitFor({ state: "hidden" });
      await page.fieldShows("Gravity", "30");
      await go(page, -1);
      await page.isNamed("double");
      await page.fieldShows("Gravity", "9.81");
      await go(page, 2);
      await page.isNamed("rope");
    });

  await all.test("is undone, redone and reverted, by button and by key", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    for (const name of ["Undo", "Redo", "Revert"]) assert.ok(await page.button(name).isDisabled(), name);
    await page.enter("Gravity", "3");
    await page.locator("#edited").waitFor();
    await page.pick("room");
    await page.keyboard.press("Control+z");
    await page.isNamed("double (edited)");
    await page.button("Undo").click();
    await page.isNamed("double");
    await page.keyboard.press("Control+Shift+Z");
    await page.fieldShows("Gravity", "3");

    await page.field("Length 1").pressSequentially("7");
    await page.keyboard.press("Control+z");
    await page.keyboard.press("Escape");
    await page.button("Revert").click();
    await page.fieldShows("Gravity", "9.81");
    await page.button("Undo").click();
    await page.fieldShows("Gravity", "3");
    await page.fieldShows("Length 1", "1");
  });

  await all.test("includes a controller that does not compile, and trusts only its own", async (t) => {
    const page = await openPage(t, browser, writePage("cartpole control.law=script"));
    const box = page.getByRole("textbox", { name: "Controller" });
    await box.fill("u = (2");
    await until("the address", async () => (await address(page)).includes("%282"));
    await reload(page);
    assert.equal(await box.inputValue(), "u = (2");
    await box.fill("u = 2");
    await page.readoutWhere("u", (u) => u === 2);
    await page.keyboard.press("Escape");
    await reload(page);
    await page.readoutWhere("u", (u) => u === 2);

    const other = await openPage(t, browser, await address(page));
    await other.notice("Run this controller");
    await other.getByRole("textbox", { name: "Controller" }).fill("u = 3");
    await other.keyboard.press("Escape");
    await reload(other);
    await other.notice("Run this controller");
    assert.equal(await other.getByRole("textbox", { name: "Controller" }).inputValue(), "u = 3");
    assert.equal(await other.readout("u"), 0);
    assert.match(await other.savedScene(), /u = 3/);
  });

  await all.test("includes half a room, which is not given out as a scene", async (t) => {
    const page = await openPage(t, browser, writePage("room"), STILL);
    await page.keyboard.press("p");
    await page.mouse.click(200, 200);
    await page.mouse.click(600, 200);
    await page.button("Copy link").click();
    await page.notice("three vertices");
    await reload(page);
    await page.mode("Drawing");
    await page.mouse.click(400, 550, { button: "right" });
    await page.button("New ball").click();
    await page.mouse.click(400, 300);
    assert.match(pendula(["show", await copyLink(page)]), /vertices = ([^,\n]+, ){2}[^,\n]+\n/);
  });

  await all.test("outlasts a reload when it is too large for a link, and says so", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    const turns = Array.from({ length: 2500 }, (_, i) => (2 * Math.PI * i) / 2500);
    await openFile(page, "ring.csv", turns.map((turn) => `${5 * Math.cos(turn)},${5 * Math.sin(turn)}\n`).join(""));
    await page.isNamed("ring.csv");
    await page.enter("Gravity", "3");
    const scene = await page.savedScene();
    await page.button("Copy link").click();
    await page.notice("too large for a link");
    await reload(page);
    await page.isNamed("ring.csv (edited)");
    assert.equal(await page.savedScene(), scene);
    await page.button("Revert").click();
    await page.isNamed("ring.csv");
    const other = await openPage(t, browser, await address(page));
    await other.getByRole("alert").filter({ hasText: "too large for a link" }).waitFor();
  });

  await all.test("is opened by button, drop and paste, but not from a cut link", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    await page.enter("Gravity", "3");
    const [scene, link] = [await page.savedScene(), await copyLink(page)];
    await bring(page, "drop", "[[0, 0], [4, 0], [4, 3], [0, 3]]", "box.json");
    await page.isNamed("box.json");
    await openFile(page, "mine.ini", scene);
    await page.isNamed("mine.ini");
    assert.equal(await page.savedScene(), scene);
    await bring(page, "paste", link.slice(0, link.indexOf("&chain")));
    await page.notice("cut short");
    await bring(page, "paste", "Dear all");
    await page.notice("not a scene");
    await page.isNamed("mine.ini");
    await bring(page, "paste", link);
    await page.isNamed("double (edited)");
    const other = await openPage(t, browser, link.slice(0, -6));
    await other.getByRole("alert").filter({ hasText: "cut short" }).waitFor();
  });

  await all.test("leaves the keys to the lab after a pick, Enter or a click", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    const method = page.getByLabel("Method");
    for (const act of [
      () => page.pick("triple"),
      () => method.focus().then(() => method.selectOption("rk4")),
      () => page.enter("Gravity", "5"),
      () => page.button("Trail").click(),
      () =>
        page
          .button("Help")
          .click()
          .then(() => page.button("Close").click()),
    ]) {
      await act();
      await page.mode("Paused");
      await page.keyboard.press("Space");
      await page.mode("Running");
      await page.keyboard.press(".");
    }
    await method.focus();
    await page.keyboard.press("t");
    await page.notice("Trail");
    await page.isNamed("triple (edited)");
    assert.match(await page.savedScene(), /gravity = 5 [^]*method = rk4/);
  });

  await all.test("is chosen from a gallery, whose pictures wait until it is opened", async (t) => {
    const page = await openPage(t, browser, DOUBLE, STILL);
    assert.equal(await page.locator("#topics canvas").count(), 0);
    await page.keyboard.press("o");
    assert.ok((await page.locator("#topics h3").allTextContents()).includes("Control"));
    const fewestColours = () =>
      page.locator("#topics canvas").evaluateAll((canvases) => {
        const pixels = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
        return Math.min(...canvases.map((canvas) => new Set(new Uint32Array(pixels(canvas).buffer)).size));
      });
    await page.waitForFunction(() => [...document.querySelectorAll("#topics canvas")].every(({ width }) => width > 99));
    assert.ok((await fewestColours()) > 20);
    const before = await page.locator("#suggestion").textContent();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Enter");
    await page.isNamed(await page.locator("#topics strong").nth(1).textContent());
    assert.ok(![before, ""].includes(await page.locator("#suggestion").textContent()));
  });
});
