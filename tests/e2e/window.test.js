// The real window under Xvfb, driven by keys and the mouse and judged by its pixels and the scenes that it saves.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { cpuSeconds, openWindow, startDisplay, untilBusy, untilIdle } from "./display.js";
import { assertNear, pendula, readPicture, refused, scratch, succeed, until } from "./support.js";

const { env } = await startDisplay();

// The layout at this size: a toolbar, a caption, a status line and a sidebar round the stage.
const SIZE = "--size 932x700";
const STAGE = { x: 0, y: 44, width: 600, height: 600 };
const SIDEBAR = { x: 720, y: 200, width: 110, height: 390 };
const CAPTION = { x: 0, y: 644, width: 932, height: 26 };
const PIVOT = [300, 344];
const BUTTONS = { scenes: [70, 22], pause: [195, 22], reset: [268, 22] };
const ACCENT = [0x5c, 0xb3, 0xff];

const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

/** The places in an area whose colour passes `test`. */
function places(screen, area, test) {
  const found = [];
  for (let y = area.y; y < area.y + area.height; y++)
    for (let x = area.x; x < area.x + area.width; x++) if (test(screen.at(x, y), x, y)) found.push([x, y]);
  return found;
}
const isBright = (colour) => Math.max(...colour) > 60;
const isScaleBar = (x, y) => x < 140 && y > 620;
const inked = (screen) => places(screen, STAGE, (colour, x, y) => isBright(colour) && !isScaleBar(x, y));
const changed = (a, b) => places(a, STAGE, (colour, x, y) => distance(colour, b.at(x, y)) > 0).length;
const centre = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);

/** The centre of the bob farthest from the pivot. */
function lastBob(screen) {
  const lit = inked(screen);
  const farthest = lit.reduce((a, b) => (distance(a, PIVOT) > distance(b, PIVOT) ? a : b));
  return centre(lit.filter((point) => distance(point, farthest) < 22));
}

/** Waits until two looks in a row agree. */
async function settled(window) {
  let before = window.look();
  return window.shows("a still picture", (screen) => {
    const still = changed(before, screen) === 0 && inked(screen).length > 0;
    before = screen;
    return still;
  });
}

test("buttons and keys pause, step, resume and reset, and a paused window idles", async (t) => {
  const window = await openWindow(t, env, `double view.trail=stay --paused ${SIZE}`);
  const start = await settled(window);
  const shades = new Set(inked(start).map((point) => String(start.at(...point))));
  assert.ok(shades.size > 100, "edges are smooth");

  window.click(...BUTTONS.pause);
  await window.titled(/Running/);
  await window.shows("a trail", (screen) => inked(screen).length > inked(start).length + 2000);
  window.keys("space");
  await window.titled(/Paused/);
  await sleep(500);
  const paused = await settled(window);
  const busy = cpuSeconds(window.pid);
  await sleep(1000);
  assert.ok(cpuSeconds(window.pid) - busy < 0.05, "the CPU idles");
  assert.equal(changed(paused, window.look()), 0);

  window.keys("period");
  await window.shows("one step", (screen) => changed(paused, screen) > 0);
  window.keys(...Array(12).fill("minus"));
  window.click(...BUTTONS.reset);
  await window.titled(/Running/);
  await window.shows("the start, with no trail", (screen) => inked(screen).length < inked(start).length + 400);
  window.keys("q");
  assert.deepEqual(await window.ended, [0, null]);
});

test("a drag poses the chain, and a slider and a typed value set keys", async (t) => {
  const window = await openWindow(t, env, `chain.links=1 chain.angle=90deg --paused ${SIZE}`);
  const bob = lastBob(await settled(window));
  assertNear(bob[1], PIVOT[1], 2);
  const reach = bob[0] - PIVOT[0];
  assert.ok(reach > 220 && reach < 290, "the reach fills the stage");
  window.drag(bob, [PIVOT[0] - 150, PIVOT[1] - 150]);
  const target = PIVOT.map((value) => value - reach / Math.SQRT2);
  const posed = await window.shows("the posed bob", (screen) => distance(lastBob(screen), target) < 8);
  const [, angle, unit] = (await window.scene())("angle").match(/(.*)(deg|rad)/);
  assertNear(Math.sin(angle * (unit === "deg" ? Math.PI / 180 : 1)), -Math.SQRT1_2, 0.05);

  const [[x, top]] = places(posed, SIDEBAR, (colour) => distance(colour, ACCENT) === 0);
  window.drag([x, top + 5], [931, top + 5]);
  assert.equal((await window.scene())("gravity"), "30");
  window.click(880, top + 5);
  window.type("1,62");
  window.keys("Return");
  assert.equal((await window.scene())("gravity"), "1.62");
  await window.titled(/edited/);
  window.keys("ctrl+z", "ctrl+z");
  assert.equal((await window.scene())("gravity"), "9.81");
  window.keys("ctrl+shift+z");
  assert.equal((await window.scene())("gravity"), "30");
  window.keys("less");
  await window.titled(/^(?!.*edited)/);
});

test("the picker, the help, the theme, resizing and the screenshot key", async (t) => {
  const window = await openWindow(t, env, `double --paused ${SIZE}`);
  const start = await settled(window);
  assert.ok(places(start, CAPTION, (colour) => Math.max(...colour) > 120).length > 500, "what to try");
  window.keys("question");
  await window.shows("the help", (screen) => changed(start, screen) > 50000);
  window.keys("Escape", "l");
  await window.shows("the light theme", (screen) => distance(screen.at(5, 600), [255, 255, 255]) === 0);
  window.keys("l");
  window.click(...BUTTONS.scenes);
  window.keys("Down", "Return");
  await window.titled(/sketch/);

  window.resize(500, 400);
  await window.shows("a narrow layout", (screen) => screen.width === 500 && screen.at(495, 300)[2] < 30);
  const shot = readPicture(await window.saved("i", ".png"));
  assert.deepEqual([shot.width, shot.height], [500, 326]);
});

test("with the sidebar put away, the time still shows, and large", async (t) => {
  const window = await openWindow(t, env, `double view.trail=none ${SIZE}`);
  window.keys("e");
  const digits = (screen) => places(screen, { x: 0, y: 70, width: 140, height: 30 }, isBright);
  const first = digits(await window.shows("large digits", (screen) => digits(screen).length > 250));
  await window.shows("the time to change", (screen) => String(digits(screen)) !== String(first));
});

test("butterfly parts into many colours", async (t) => {
  const window = await openWindow(t, env, `butterfly view.speed=8 ${SIZE}`);
  await window.shows("pendulums all round the pivot", (screen) => {
    const lit = inked(screen);
    const hues = new Set(lit.map((point) => String(screen.at(...point).map((value) => value >> 6))));
    return lit.length > 40000 && hues.size > 12;
  });
});

test("a room is drawn, given a ball, animated, clicked in and stopped", async (t) => {
  const window = await openWindow(t, env, `room ${SIZE}`);
  window.keys("p");
  await window.titled(/Drawing/);
  window.click(100, 150);
  window.click(500, 150);
  window.click(550, 300);
  window.click(550, 300, 2);
  window.click(500, 550);
  window.click(100, 550, 3);
  window.keys("b");
  window.drag([200, 250], [230, 250]);
  const drawn = await window.shows("a filled ball", (screen) => isBright(screen.at(200, 270)));
  assert.ok(isBright(drawn.at(300, 150)) && !isBright(drawn.at(400, 400)), "the room is unfilled");
  const saved = await window.scene();
  const corners = saved("vertices")
    .split(", ")
    .map((pair) => pair.split(" ").map(Number));
  assert.equal(corners.length, 4);
  const metre = 400 / distance(corners[0], corners[1]);
  assertNear(Number(saved("radius")) * metre, 30, 2);

  window.keys("a");
  await window.shows("the ball falling", (screen) => !isBright(screen.at(215, 250)));
  window.click(400, 300);
  await window.shows("the ball under the click", (screen) =>
    [350, 400, 450, 500].some((y) => isBright(screen.at(415, y))),
  );
  window.keys("s");
  await window.titled(/Stopped|Paused/);
  await settled(window);
  window.drag([500, 150], [520, 120]);
  window.keys("q", "a");
  await window.titled(/Running/);
  window.keys("q", "q");
  assert.deepEqual(await window.ended, [0, null]);
});

test("a controller is written, reloaded and outlived in the window", async (t) => {
  const window = await openWindow(t, env, `cartpole control.law=law.c ${SIZE}`);
  const law = join(window.cwd, "law.c");
  await until("the starter", () => existsSync(law));
  const noticed = (screen) =>
    places(screen, CAPTION, (colour) => distance(colour, [0xff, 0x7b, 0x78]) < 4).length > 100;
  writeFileSync(law, "*(volatile int *)0 = 1;");
  await window.shows("the crash", noticed);
  writeFileSync(law, "u = 0;");
  await window.shows("the recovery", (screen) => !noticed(screen));
});

test("a recording plays as a ghost", async (t) => {
  const cwd = scratch();
  pendula("run single chain.angle=80deg --time 600 --every 0.05 -o swing.csv", { cwd });
  const window = await openWindow(t, env, `single world.gravity=0 view.trail=none --data swing.csv ${SIZE}`, cwd);
  await window.shows("a ghost left of the pivot", (screen) => inked(screen).filter(([x]) => x < 200).length > 100);
});

test("a HiDPI screen gets the same picture in finer pixels", async (t) => {
  const dense = await startDisplay();
  t.after(dense.stop);
  succeed("xrdb", ["-nocpp", "-merge"], { env: dense.env, input: "Xft.dpi: 192\n" });
  const window = await openWindow(t, dense.env, "chain.links=1 chain.angle=90deg --paused --size 600x400");
  const screen = await window.shows("the rod", (screen) => screen.width === 1200 && isBright(screen.at(700, 414)));
  assert.ok(distance(screen.at(340, 30), ACCENT) === 0, "the Resume button");
  window.click(390, 44);
  await window.titled(/Running/);
});

test("a minimised window idles, goes on when restored, and heeds a signal", async (t) => {
  const managed = await startDisplay();
  const ready = join(scratch(), "ready");
  const manager = spawn("openbox", ["--sm-disable", "--startup", `touch "${ready}"`], {
    env: { ...managed.env, HOME: scratch() },
    stdio: "ignore",
  });
  await until("the window manager", () => existsSync(ready));
  const window = await openWindow(t, managed.env, "double --size 480x320");
  t.after(() => (manager.kill("SIGKILL"), managed.stop()));
  window.minimise();
  await untilIdle(window.pid);
  window.restore();
  await untilBusy(window.pid);
  window.minimise();
  await untilIdle(window.pid);
  process.kill(window.pid, "SIGTERM");
  assert.deepEqual(await window.ended, [null, "SIGTERM"]);
});

test("keys count by their place on a Cyrillic layout, and by their letter on a French one", async (t) => {
  const foreign = await startDisplay();
  const [Q, W, R, A, PERIOD] = [24, 25, 27, 38, 60]; // X's codes for these places on a US keyboard
  const layout = (name) => succeed("setxkbmap", [name], { env: foreign.env });
  layout("ru");
  const window = await openWindow(t, foreign.env, `double --paused ${SIZE}`);
  t.after(foreign.stop);
  window.keys(R);
  await window.titled(/Running/);
  window.keys(PERIOD);
  await window.titled(/Paused/);
  await window.saved(W, ".ini");
  layout("fr");
  window.keys(Q, R);
  await window.titled(/Running/);
  window.keys(A);
  assert.deepEqual(await window.ended, [0, null]);
});

test("a display that cannot be opened is named", () => {
  refused("view --window", 2, /cannot open a window/, { env: { ...env, DISPLAY: "not-a-display" } });
});
