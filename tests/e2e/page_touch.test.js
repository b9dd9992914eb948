// The page on phones and tablets, under fingers.
import assert from "node:assert/strict";
import { inEachBrowser, openPage, writePage } from "./browser.js";
import { until } from "./support.js";

const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, reducedMotion: "reduce" };
const SCREENS = ["320x568", "390x844", "568x320", "844x390", "820x1180", "1280x760"];

/** A place in an element, by its shares across and down. */
async function placeIn(locator, across = 0.5, down = 0.5) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + across * width, y + down * height];
}

/** Runs in the page, and names all that is cut, off the screen, too small for a finger or over the picture. */
function faultsOfLayout() {
  const box = (node) => node.getBoundingClientRect();
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => box(node).width);
  const pen = document.createElement("canvas").getContext("2d");
  const isCut = (field) => {
    const { fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
    pen.font = `${fontSize} ${fontFamily}`;
    return pen.measureText(field.value).width > box(field).width - parseFloat(paddingLeft) - parseFloat(paddingRight);
  };
  const picture = box(document.getElementById("canvas"));
  const faults = {
    cut: [
      ...shown("#settings input[type=text]").filter(isCut),
      ...shown("button, #readouts div").filter((node) => node.scrollWidth > node.clientWidth + 1),
    ],
    outside: shown("body *").filter((node) => box(node).right > document.documentElement.clientWidth + 0.5),
    small: shown("button, select, summary, .track, input[type=text]").filter(
      (node) => Math.min(box(node).width, box(node).height) < 43.5,
    ),
    covering: shown("#notice").filter((node) => box(node).top < picture.bottom),
    cramped: Math.min(picture.width, picture.height) < 200 ? shown("#canvas") : [],
  };
  return Object.entries(faults).flatMap(([fault, nodes]) => nodes.map((node) => `${fault}: ${node.outerHTML}`));
}

inEachBrowser(
  "the page under fingers",
  async (all, browser) => {
    await all.test("fits every screen, and cuts no number", async (t) => {
      const scene = "rope chain.damping=0.00031234 chain.drag=1.2345e-7 chain.links=5 chain.mass=0.125,0.25,0.5,1,2";
      const page = await openPage(t, browser, writePage(scene), PHONE);
      await page.fieldShows("Damping", "0.00031234");
      for (const screen of SCREENS) {
        const [width, height] = screen.split("x").map(Number);
        await page.setViewportSize({ width, height });
        await page.enter("Gravity", "a lot");
        await page.keyboard.press("Escape");
        await page.notice("a lot");
        assert.deepEqual(await page.evaluate(faultsOfLayout), [], screen);
      }
    });

    await all.test("is sharp and light, names no keys, and has a button for the projector", async (t) => {
      const page = await openPage(t, browser, writePage("double"), {
        ...PHONE,
        deviceScaleFactor: 3,
        colorScheme: "light",
      });
      assert.match(await page.locator("#hints").textContent(), /^drag/);
      const picture = await page.canvasPicture();
      assert.deepEqual([picture.width, picture.at(2, 2)], [1170, [255, 255, 255]]);
      await page.touch([await placeIn(page.button("Projector"))]);
      await page.locator("#settings").waitFor({ state: "hidden" });
      assert.ok(await page.locator('#readouts dt:text-is("Time")').isVisible());
    });

    await all.test("moves a slider by a sideways drag, and not by a scroll", async (t) => {
      const page = await openPage(t, browser, writePage("double"), PHONE);
      const slider = page.getByRole("slider", { name: "Gravity" });
      const centre = () => slider.evaluate((node) => node.scrollIntoView({ block: "center" }));
      const scrolled = () => page.locator("aside").evaluate((node) => node.scrollTop);
      await centre();
      const [x, y] = await placeIn(slider, 0.9);
      await page.touch([
        [x, y],
        [1, y + 3],
      ]);
      await page.fieldShows("Gravity", "0");
      const before = await scrolled();
      await page.touch([
        [x, y],
        [x + 12, y - 120],
      ]);
      // Firefox's driver hands touches straight to the page, past the part of the browser that scrolls.
      if (!browser.isFirefox) await until("a scroll", async () => (await scrolled()) > before + 50);
      assert.match(await page.savedScene(), /gravity = 0 /);
    });

    /** Spreads two fingers about a place on the canvas. */
    async function pinch(page, across, down) {
      const [x, y] = await placeIn(page.locator("#canvas"), across, down);
      await page.touch(...[-1, 1].map((way) => [15, 60].map((reach) => [x + way * reach, y])));
      return [x, y];
    }

    await all.test("drops the ball at a tap, and not at a pinch", async (t) => {
      const page = await openPage(t, browser, writePage("room"), { ...PHONE, reducedMotion: "no-preference" });
      const before = await page.savedScene();
      const place = await pinch(page, 0.3, 0.55);
      assert.equal(await page.savedScene(), before);
      assert.ok(await page.button("Undo").isDisabled());
      await page.touch([place]);
      await page.isNamed("room (edited)");
    });

    await all.test("bends a wall, and adds, moves and deletes a disc", async (t) => {
      const page = await openPage(t, browser, writePage("world.system=ball ball.x=3.5 ball.y=0.5"), PHONE);
      const { width, height } = await page.locator("#canvas").boundingBox();
      // The 4 m by 3 m room has a margin of 0.24 m and 11 pixels.
      const scale = Math.min((width - 22.4) / 4.48, (height - 22.4) / 3.48);
      async function stroke(...places) {
        const [x, y] = await placeIn(page.locator("#canvas"));
        await page.touch(places.map(([across, up]) => [x + scale * (across - 2), y - scale * (up - 1.5)]));
      }
      const tap = async (name) => {
        if (browser.isFirefox) return page.button(name).click();
        await page.button(name).evaluate((node) => node.scrollIntoView({ block: "center" }));
        await page.touch([await placeIn(page.button(name))]);
      };
      await stroke([2, 3], [2, 2.5]);
      await tap("Add disc");
      await page.mode("Adding a disc");
      await stroke([1, 1], [1.5, 1]);
      await stroke([1, 1], [2, 1]);
      await until("the disc in the address", () => /discs=(1\.9|2)/.test(page.url()));
      await page.reload();
      await page.started();
      assert.match(await page.savedScene(), /path = .* A 4\.\d+ [^]*discs = (1\.9|2)/);
      await stroke([2, 1]);
      await tap("Delete");
      assert.doesNotMatch(await page.savedScene(), /discs = \d/);
    });

    await all.test("zooms the explorer at a pinch, and moves its marker only at a tap", async (t) => {
      const page = await openPage(t, browser, writePage("double view.explorer=on"), PHONE);
      await page.setViewportSize({ width: 844, height: 390 });
      const angles = async () => (await page.savedScene()).match(/angle = .*/)[0];
      const start = await angles();
      const [x, y] = await placeIn(page.locator("#canvas"), 0.8, 0.3);
      await page.touch([[x, y]]);
      const unzoomed = await angles();
      assert.notEqual(unzoomed, start);
      await pinch(page, 0.7, 0.6);
      assert.equal(await angles(), unzoomed);
      await page.touch([[x, y]]);
      assert.notEqual(await angles(), unzoomed);
    });
  },
  { touch: true },
);
