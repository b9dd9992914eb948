// The instruments on mechanisms, against closed forms.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, columns, pendula, refused, scratch } from "./support.js";

const json = (words) => JSON.parse(pendula(`${words} --json`));
const last = (words) => Object.fromEntries(Object.entries(columns(pendula(words))).map(([k, v]) => [k, v.at(-1)]));

test("the linear model is about the rest pose that the start falls to", () => {
  const [m, k, rest] = [0.5, 30, 0.75];
  for (const start of ["start.r=1.3", "start.a=100deg start.r=0.5", "start.a=720deg"]) {
    const [swing, bounce] = json(`linearize elastic param.k=${k} ${start}`).frequencies;
    assertNear(swing, Math.sqrt(9.81 / (rest + (m * 9.81) / k)), 1e-10);
    assertNear(bounce, Math.sqrt(k / m), 1e-10);
  }
  assert.deepEqual(json("linearize furuta start.a=180deg").growth, []);
  assert.match(pendula("linearize magnets start.p=1.1 start.q=0.1"), /from p = 0\.9\d*, q = 0\n/);
  refused("linearize elastic mechanism.potential=-r", 2, /no rest pose/);
});

test("a goal that is no equilibrium is refused, with one that is", () => {
  refused("lqr furuta goal.a=170deg", 2, /no equilibrium.* goal\.a=180deg$/m);
  refused("linearize elastic goal.r=0.9 --about goal", 2, /no equilibrium.* goal\.r=1$/m);
  refused("lqr elastic", 2, /force\.r = u/);
});

test("swingup raises the rotary pendulum, with a weak motor too", () => {
  for (const limit of [1, 0.2]) {
    const end = last(`run furuta start.a=0 control.law=swingup control.limit=${limit} --time 12 --every 12`);
    assertNear(Math.cos(end.a), -1, 1e-6);
    assertNear(end.rate_arm, 0, 1e-3);
  }
  assertNear(last("run furuta start.a=30deg control.about=down --time 12 --every 12").a, 0, 1e-6);
});

test("a section is filled at one energy, in a turning frame too", () => {
  const turning = "mechanism.kinetic=m/2*(r*sin(a))^2";
  for (const keys of ["", ` ${turning}`]) {
    const rows = columns(pendula(`poincare elastic${keys} --energy -3 --orbits 3 --time 10`));
    assert.equal(new Set(rows.orbit).size, 3);
    for (const energy of rows.energy) assertNear(energy, -3, 1e-12);
    for (const r of rows.r) assertNear(r, 1, 1e-12);
  }
});

/** Fits to some columns of a run, rounded to a millimetre and moved by `offsets`. */
function fitted(truth, guess, free, headings, offsets = []) {
  const cwd = scratch();
  const rows = columns(pendula(`run ${truth} --time 6 --every 1/30`));
  const cells = (i) => Object.values(headings).map((name, k) => (rows[name][i] + (offsets[k] ?? 0)).toFixed(3));
  const lines = rows.t.map((t, i) => [t, ...cells(i)]);
  writeFileSync(join(cwd, "data.csv"), [["t", ...Object.keys(headings)], ...lines].join("\n"));
  return JSON.parse(pendula(`fit ${truth} ${guess} --data data.csv --free ${free} --json`, { cwd }));
}

test("a fit takes a recording's columns by the names of coordinates and of bodies", () => {
  for (const [headings, offsets] of [
    [{ a: "a", r: "r" }],
    [{ a: "a", r: "r" }, [0, -3]],
    [{ bob_x: "bob_x", bob_y: "bob_y", bob_z: "bob_z" }],
    [{ "X (m)": "bob_x", "Y (m)": "bob_y" }, [2, 3]],
  ]) {
    const found = fitted(
      "elastic start.a=40deg",
      "param.k=24 param.rest=0.65",
      "param.k,param.rest",
      headings,
      offsets,
    );
    assertNear(found.values["param.k"], 19.62, 0.01);
    assertNear(found.values["param.rest"], 0.75, 0.001);
    assert.deepEqual(found.warnings, []);
  }
  const rod = { tip_x: "tip_x", tip_y: "tip_y", tip_z: "tip_z" };
  const rig = "furuta control.law=none start.a=100deg rate.arm=1";
  const { values } = fitted(rig, "param.J=0.005 param.l=0.37", "param.J,param.l", rod);
  assertNear(values["param.J"], 0.004, 2e-5);
  assertNear(values["param.l"], 0.4, 0.001);
});
