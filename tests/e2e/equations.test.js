// What `show --equations` prints is evaluated here, along a run.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, columns, pendula, refused, scratch } from "./support.js";

const cwd = scratch();
const FUNCTIONS = Object.fromEntries("sin cos atan tanh exp log sqrt abs sign".split(" ").map((f) => [f, Math[f]]));

function evaluate(formula, values) {
  const code = formula
    .replaceAll("'", "$")
    .replaceAll("^", "**")
    .replace(/(?<=^|\()-/g, "0-");
  return Function(...Object.keys(values), `return ${code}`)(...Object.values(values));
}

/** Holds the printed energies and equations to a run, whose columns `names` gives for each printed coordinate. */
function check(scene, names, constants = {}) {
  const printed = pendula(`show ${scene} --equations`, { cwd }).replace(/\n {5}/g, "");
  const step = 1e-5;
  const rows = columns(pendula(`run ${scene} --skip 0.3 --time ${2 * step} --every ${step}`, { cwd }));
  const values = { ...FUNCTIONS, pi: Math.PI, g: 9.81, t: rows.t[1], u: rows.u?.[1] ?? 0, ...constants };
  const own = pendula(`show ${scene}`, { cwd }).match(/^\[param\]\n([^[]*)/m)?.[1] ?? "";
  for (const [, name, number, unit] of own.matchAll(/^(\S+) = ([-+.\de]+)(deg)?/gm))
    values[name] = number * (unit ? Math.PI / 180 : 1);
  const equations = [...printed.matchAll(/^ {2}(\S+): (.*) = (.*)/gm)];
  for (const [, name] of equations) {
    const [position, rate] = names?.[name] ?? [name, `rate_${name}`];
    values[name] = rows[position][1];
    values[`${name}$`] = rows[rate][1];
    values[`${name}$$`] = (rows[rate][2] - rows[rate][0]) / (2 * step);
  }
  const defined = [...printed.matchAll(/^ {2}(\w+) = (.*)/gm)];
  for (const [, name, formula] of [...defined.filter(([, w]) => /^w/.test(w)), ...defined])
    values[`${/^w/.test(name) ? "" : "$"}${name}`] = evaluate(formula, values);
  assert.ok(equations.length > 0);
  for (const [, , left, right] of equations) assertNear(evaluate(left, values), evaluate(right, values), 1e-5);
  return values.$T + values.$V - rows.energy[1];
}

test("the built-in mechanisms obey what is printed for them", () => {
  for (const scene of ["elastic", "coupled", "spherical2", "magnets", "atwood", "wilberforce", "top"])
    assertNear(check(scene), 0, 1e-9);
  check("foucault");
  check("furuta control.law=none");
});

test("so do a chain and a cart, with every kind of friction", () => {
  const names = { x: ["cart_x", "cart_v"], θ1: ["angle1", "rate1"], θ2: ["angle2", "rate2"] };
  const links = "chain.links=2 chain.angle=2rad,-1rad chain.length=0.8 chain.com=0.5 chain.inertia=0.1 chain.mass=2";
  const losses = "chain.damping=0.2 chain.drag=0.3 chain.friction=0.05 chain.quadratic_drag=0.4";
  const each = Object.entries({ l: 0.8, d: 0.5, I: 0.1, m: 2, b: 0.2, c: 0.3, f: 0.05, k: 0.4 });
  const constants = Object.fromEntries(each.flatMap(([name, value]) => [1, 2].map((n) => [name + n, value])));
  const cart = "world.system=cart cart.mass=3 cart.damping=0.7 cart.friction=0.1";
  assertNear(check(`${cart} ${links} ${losses}`, names, { ...constants, M: 3, b: 0.7, f: 0.1 }), 0, 1e-9);
  const drive = "drive.torque=1.5 drive.x=0.1 drive.y=0.2 drive.omega=3";
  check(`${links} ${losses} ${drive}`, names, { ...constants, τ: 1.5, X: 0.1, Y: 0.2, ω: 3 });
});

test("they come out as in a textbook", () => {
  assert.match(pendula("show double --equations"), /\+ m2\*l1\*l2\*cos\(θ1 - θ2\)\*θ1'\*θ2'/);
  assert.match(pendula("show elastic --equations"), /a: m\*r\^2\*a'' \+ 2\*m\*r\*r'\*a' \+ m\*g\*r\*sin\(a\) = 0/);
  assert.ok(pendula("show single --latex").includes(String.raw`m_{1} l_{1}^{2} \ddot{\theta}_{1} + `));
  refused("show room --equations", 2, /no Lagrangian/);
  refused("show rope --equations", 2, /chain.links/);
});

test("shared parts are written once, however deep", () => {
  const lets = Array.from({ length: 60 }, (_, i) => `w${i + 1} = sin(w${i}) + max(w${i}, 0.1)^2/5 - exp(-w${i}^2)`);
  const head = "[world]\nsystem = mechanism\n[mechanism]\ncoordinates = s\nkinetic = s'^2/2\npotential = w60\n";
  writeFileSync(join(cwd, "deep.ini"), `${head}[start]\ns = 1\n[let]\nw0 = s\n${lets.join("\n")}\n`);
  assertNear(check("deep.ini"), 0, 1e-9);
  assert.ok(pendula("show deep.ini --equations", { cwd }).length < 500_000);
});
