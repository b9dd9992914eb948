// What fit finds and questions unasked, in files such as students have.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, attempt, columns, pendula, refused, scratch } from "./support.js";

/** A folder with data.csv: the header, and the cells that `line` makes of each row of a run. */
function folderWith(run, header, line) {
  const cwd = scratch();
  const truth = columns(attempt(`run ${run}`).stdout);
  const rows = truth.t.map((_, i) =>
    line(Object.fromEntries(Object.entries(truth).map(([name, all]) => [name, all[i]])), i),
  );
  writeFileSync(join(cwd, "data.csv"), [header, ...rows, ""].join("\n"));
  return { cwd };
}

function fit(words, where) {
  const { status, stdout, stderr } = attempt(`fit ${words} --data data.csv --json`, where);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function assertFinds(result, truth) {
  for (const [key, value] of Object.entries(truth)) assertNear(result.values[key], value, 4 * result.errors[key]);
}

const SWING = "single chain.length=0.45 chain.damping=0.005 chain.angle=12deg --time 8 --every 1/30";

/** The swing as a camera sees it that is turned by `tilt` degrees, with `scale` of the file's units to a metre. */
function filmed(header, tilt, scale = 1) {
  const [sine, cosine] = [Math.sin((tilt * Math.PI) / 180), Math.cos((tilt * Math.PI) / 180)];
  const cell = (metres) => (scale * metres.toFixed(4)).toPrecision(7);
  return folderWith(SWING, header, (r) => [r.t, cell(r.x1 * cosine - r.y1 * sine), cell(r.x1 * sine + r.y1 * cosine)]);
}

test("a tilted camera is fitted and reported, even if the swing never reaches its zero", () => {
  for (const tilt of [2.6, -15]) {
    const result = fit("single --free chain.length,chain.damping", filmed("t,x (m),y (m)", tilt));
    assertFinds(result, { "chain.length": 0.45, "chain.damping": 0.005 });
    assertNear(result.errors["chain.length"], 0, 1e-4);
    assertNear(result.offsets.angle1, (tilt * Math.PI) / 180, 4 * result.offset_errors.angle1);
    assert.match(result.read.at(-1), /the camera is tilted: a hanging link reads (2\.[56]|-1[45]\.)/);
    assert.deepEqual(result.warnings, []);
  }
  assert.doesNotMatch(
    fit("single --free chain.length,chain.damping", filmed("t,x (m),y (m)", 0)).read.join(),
    /tilted/,
  );
});

test("a length that clashes with the tracked one is named", () => {
  const free = "--free world.gravity,chain.damping";
  for (const header of ["t,x (m),y (m)", "t,x,y"]) {
    const result = fit(`single ${free}`, filmed(header, 0));
    assert.match(result.warnings[0], /chain\.length is 1 m, but the file tracks that point 0\.4[45]\d* m/);
    assert.match(result.warnings[1], /world\.gravity is 9\.[78]/);
    assertFinds(result, { "world.gravity": 9.81 });
  }
  const where = filmed("t,x (m),y (m)", 0);
  assert.deepEqual(fit(`single chain.length=0.45 ${free}`, where).warnings, []);
  assert.match(
    fit("single world.gravity=14 --free chain.length,chain.damping", where).warnings[0],
    /comes out as 0\.64/,
  );
  // A mark on a rigid body may be anywhere.
  assert.deepEqual(fit("single chain.com=0.3 --free chain.inertia,chain.damping", where).warnings, []);
  assert.match(
    fit(`single ${free}`, filmed("t,x (px),y (px)", 0, 1000)).warnings[0],
    /chain\.length, which was left at its default/,
  );
});

const CART = { "cart.mass": 5, "cart.damping": 1, "chain.mass": 1, "chain.length": 2 };
const CART_FIT = `cartpole cart.mass=3 cart.damping=0 chain.mass=1.5 chain.length=1.5 --free ${Object.keys(CART)}`;

test("a cart is fitted to a swing-up with its recorded u", () => {
  const line = (r) => [r.t, r.cart_x.toFixed(3), r.angle1.toFixed(3), r.u];
  const swingUp = "cartpole --time 5 --every 0.01";
  const result = fit(CART_FIT, folderWith(swingUp, "t,x,angle (rad),u (N)", line));
  assertFinds(result, CART);
  assertNear(result.errors["cart.mass"], 0, 0.005);
  assertNear(result.start.x, -1.5, 0.002);
  assert.deepEqual(result.warnings, []);
  // These rows miss two in three of the controller's values, and the errors must allow for that.
  assertFinds(fit(CART_FIT, folderWith("cartpole --time 5 --every 0.03", "t,x,angle (rad),u (N)", line)), CART);
  refused(`fit ${CART_FIT} --data data.csv`, 2, /no column u/, folderWith(swingUp, "t,x,angle (rad),other", line));
  refused(
    `fit ${CART_FIT} --data data.csv`,
    2,
    /is in V, but u is a force on the cart, in N/,
    folderWith(swingUp, "t,x,angle (rad),u (V)", line),
  );
});

test("a filmed cart is found among the tracks, and its dry friction is named", () => {
  const scene = "cartpole control.law=none cart.damping=0";
  const run = `${scene} cart.friction=0.3 chain.angle=70deg --time 8 --every 1/30`;
  const line = (scale) => (r) => [r.t, ...[r.x1, r.y1 + 1, r.cart_x, 1].map((metres) => scale * metres.toFixed(3))];
  const where = folderWith(run, "t,x,y,x,y", line(1));
  assert.match(fit(`${scene} --free cart.mass,cart.damping`, where).warnings[0], /add cart\.friction to/);
  assertFinds(fit(`${scene} cart.mass=3 --free cart.mass,cart.friction`, where), {
    "cart.mass": 5,
    "cart.friction": 0.3,
  });
  assert.match(pendula(`fit ${scene} cart.friction=0.3 --data data.csv`, where), /cart +-1\.500 m/);
  refused(`fit ${scene} --data data.csv`, 2, /cannot be in pixels/, folderWith(run, "t,x,y,x,y", line(200)));
});
