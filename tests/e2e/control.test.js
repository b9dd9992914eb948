import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, attempt, columns, pendula, refused, scratch } from "./support.js";

const json = (args, options) => JSON.parse(pendula(`${args} --json`, options));

test("one link is swung up with all the force there is, and the summary says when that is too little", () => {
  const rig =
    "run world.system=cart chain.links=1 chain.com=0.341 chain.mass=0.664 chain.inertia=0.038 chain.damping=0.019 " +
    "chain.drag=0.123 cart.mass=1.437 cart.damping=0.638 control.period=0.02 control.law=swingup --every 1";
  assert.match(attempt(`${rig} control.limit=4.16 --time 60`).stderr, /settled within/);
  assert.match(attempt(`${rig} control.limit=4.16 --time 5`).stderr, /the law is swinging up/);
  refused(`${rig} control.limit=2 --time 60`, 1, /the law is stalled: raise control\.limit/);
  refused(`${rig} control.limit=2 ensemble.count=3 --time 60`, 1, /copy 0: .* the law is stalled/);
});

test("the summary covers the whole time, wherever the last row falls", () => {
  const summary = (line, every) => attempt(`run ${line} --every ${every}`).stderr;
  assert.match(summary("cartpole --time 5", 0.01), /settled within/);
  for (const every of [3, 7]) assert.equal(summary("cartpole --time 5", every), summary("cartpole --time 5", 0.01));
  const coasting = "world.system=cart cart.damping=0 cart.v=1 cart.track=4 --time 5";
  assert.match(summary(coasting, 3), /left the track .* at 4 s/);
  assert.match(summary(`${coasting} ensemble.count=3`, 3), /had left the track .* by 5 s/);
});

test("linear models leave out dry friction and quadratic drag, and say so", () => {
  const keys = ["chain.friction", "cart.friction", "chain.quadratic_drag"];
  for (const words of ["linearize cartpole", "linearize cartpole --about up", "lqr cartpole"]) {
    const rough = `${words} ${keys.map((key) => `${key}=0.5`).join(" ")}`;
    assert.equal(pendula(rough), pendula(words));
    const { stderr } = attempt(rough);
    for (const key of keys) assert.ok(stderr.includes(`${key} is left out`), stderr);
  }
});

test("the double pendulum has its textbook modes", () => {
  const { frequencies, shapes, growth } = json("linearize double chain.damping=0.3 chain.drag=0.2");
  assertNear(frequencies[0], Math.sqrt(9.81 * (2 - Math.SQRT2)), 1e-13);
  assertNear(frequencies[1], Math.sqrt(9.81 * (2 + Math.SQRT2)), 1e-13);
  assertNear(shapes[0][1] / shapes[0][0], Math.SQRT2, 1e-13);
  assertNear(shapes[1][1] / shapes[1][0], -Math.SQRT2, 1e-13);
  assert.deepEqual(growth, []);
  const up = json("linearize double --about up");
  assert.deepEqual(up.frequencies, []);
  assertNear(up.growth[1], frequencies[1], 1e-13);
});

test("a cart's mode keeps the centre of mass still, and its zero mode is left out", () => {
  const { frequencies, shapes, state, A, B } = json("linearize cartpole");
  assert.deepEqual(state, ["cart_x", "cart_v", "angle1", "rate1"]);
  assert.deepEqual([A.length, A[0].length, B.length, frequencies.length], [4, 4, 4, 1]);
  assertNear(frequencies[0], Math.sqrt((9.8 * 6) / (5 * 2)), 1e-13);
  assertNear(6 * shapes[0][0] + 2 * shapes[0][1], 0, 1e-13);
});

test("a long chain of rods approaches the hanging rope's Bessel frequency", () => {
  const rods = "chain.links=100 chain.length=0.01 chain.com=0.005 chain.inertia=1/120000";
  assertNear(json(`linearize ${rods}`).frequencies[0], (2.404825558 / 2) * Math.sqrt(9.81), 1e-4);
  refused("linearize chain.links=501", 2, /at most 500/);
});

test("modes are plotted when the output is a picture", () => {
  const path = join(scratch(), "modes.svg");
  assert.match(pendula(["linearize", "triple", "-o", path]), /Normal modes/);
  assert.match(readFileSync(path, "utf8"), /<svg/);
  refused(["linearize", "triple", "--about", "up", "-o", path], 2, /--about down/);
});

test("the poles add up to the trace of A - B K, however large the gains", () => {
  for (const scene of ["cartpole", "acrobot", "cartpole2 chain.links=8"]) {
    const { A, B } = json(`linearize ${scene} --about up`);
    const { K, poles } = json(`lqr ${scene}`);
    const trace = A.reduce((sum, row, i) => sum + row[i] - B[i] * K[i], 0);
    assert.equal(poles.length, K.length);
    assert.ok(poles.every(([real]) => real < 0));
    const total = (part) => poles.reduce((sum, pole) => sum + pole[part], 0);
    assertNear(total(0), trace, 1e-7);
    assertNear(total(1), 0, 1e-12);
  }
});

test("sampled poles tend to the exponentials of the continuous ones", () => {
  const [[real, imaginary]] = json("lqr cartpole2").poles;
  const [[x, y]] = json("lqr cartpole2 control.period=0.001 --discrete").poles;
  assertNear(Math.log(Math.hypot(x, y)) / 0.001, real, 1e-5);
  assertNear(Math.atan2(y, x) / 0.001, imaginary, 1e-5);
});

test("the printed controller, pasted into a file, is the lqr law", () => {
  const cwd = scratch();
  const scene = "cartpole2 chain.angle=-178deg control.target=-0.3";
  writeFileSync(join(cwd, "law.c"), pendula(`lqr ${scene} --discrete`).split("For a controller file")[1]);
  const [pasted, builtin] = ["law.c", "lqr"].map(
    (law) => columns(pendula(`run ${scene} control.law=${law} --time 2 --every 0.5`, { cwd })).u,
  );
  assert.equal(pasted.length, 5);
  pasted.forEach((u, i) => assertNear(u, builtin[i], 1e-6));
});

test("a design that cannot work is refused with its reason", () => {
  refused("lqr cartpole control.joint=1", 2, /cannot be stabilised/);
  refused("lqr cartpole control.r=0", 2, /control\.r/);
  refused("lqr cartpole control.r=1e-18", 2, /control\.r/);
  refused("run cartpole2 control.limit=0.01", 1, /no plan.*control\.limit/);
  refused("run cartpole2 chain.links=5", 2, /at most 4/);
});

test("score puts laws side by side, and agrees with the summary of run", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "crash.c"), "if (t > 0.5) *(volatile int *)0 = 1;");
  const args = "score cartpole --time 8 --law swingup --law lqr --law crash.c";
  const [swingup, lqr, crash] = json(args, { cwd }).cards;
  assert.deepEqual([swingup.balanced, lqr.balanced, lqr.from_upright, crash.balanced], [true, false, true, false]);
  assert.match(crash.failure, /crash/);
  assert.ok(swingup.delay > lqr.delay && lqr.delay > 0 && crash.delay === null);
  const summary = attempt("run cartpole --time 8 --every 8").stderr;
  assert.ok(summary.includes(`at ${Number(swingup.swing_up_time.toPrecision(4))} s`), summary);
  assert.ok(summary.includes(`peak ${Number(swingup.peak.toPrecision(4))} N`), summary);
  assert.match(pendula(args, { cwd }), /swingup +lqr +crash\.c\n[^]*balanced +yes +no +failed/);
});

test("score refuses what it cannot score", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "bad.c"), "u = 1;\nu = nonsense;\n");
  refused("score cartpole --law lqr --law bad.c", 2, /bad\.c:2/, { cwd });
  refused("score double", 2, /--law/);
  refused("score room", 2, /ball/);
  refused("score cartpole --time 1", 2, /--time/);
  refused("score cartpole --time 1e6", 2, /--time/);
  refused("score cartpole2 --law pid", 2, /control\.kp/);
});

test("margins must be earned from off upright", () => {
  const card = (words) => JSON.parse(pendula(`score cartpole chain.angle=180deg --json ${words}`)).cards[0];
  const idle = "control.limit=0 --law lqr";
  assert.deepEqual([card(`${idle} --time 10`).balanced, card(`${idle} --time 10`).delay], [false, null]);
  const earned = card("--law lqr --time 10");
  assert.ok(earned.balanced && earned.from_upright && earned.delay > 0 && earned.peak > 0);
  // So slow a pole has no time to fall.
  assert.equal(card(`${idle} chain.length=50 --time 2`).delay, null);
  assert.match(pendula(`score cartpole chain.angle=180deg ${idle} chain.length=50 --time 2`), /earned no margins/);
});
