import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, attempt, columns, pendula, readPicture, refused, scratch } from "./support.js";

const BLUE = [0x5c, 0xb3, 0xff];

/** The pixels of one colour, as [x, y]. */
function pixelsOf(picture, colour) {
  const found = [];
  for (let i = 0; i < picture.rgb.length; i += 3)
    if (colour.every((level, channel) => Math.abs(picture.rgb[i + channel] - level) < 40))
      found.push([(i / 3) % picture.width, Math.floor(i / 3 / picture.width)]);
  return found;
}

function draw(args) {
  const path = join(scratch(), "plot.png");
  pendula(`${args} --size 800x500 -o ${path}`);
  return readPicture(path);
}

test("lyapunov gives named results and a verdict", () => {
  const { exponents, uncertainty } = JSON.parse(pendula("lyapunov chain.links=1 chain.damping=0.5 --time 300 --json"));
  assert.equal(uncertainty.length, 2);
  for (const exponent of exponents) assertNear(exponent, -0.25, 0.01);
  assert.match(pendula("lyapunov double --time 200 --count 1"), /doubles every 0\.\d+ s/);
  assert.match(pendula("lyapunov single --time 200"), /No chaos shows/);
});

test("run mentions the horizon only once it is passed", () => {
  const { horizon, reached } = JSON.parse(pendula("horizon double --time 40 --json"));
  assert.ok(reached && horizon > 18 && horizon < 35);
  assert.equal(JSON.parse(pendula("horizon double --time 10 --json")).horizon, 10);
  assert.equal(attempt("run double --time 10 --every 5").stderr, "");
  const [, mentioned] = attempt("run double --time 60 --every 60").stderr.match(/horizon after about t = ([\d.]+) s/);
  assertNear(Number(mentioned), horizon, 0.2 * horizon);
  const slowDrift = "run single solver.method=rk4 solver.step=0.01 --time 3000 --every 3000";
  assert.match(attempt(slowDrift).stderr, /past the horizon/);
});

test("a C controller is in the loop for the horizon, sections, orbit diagrams and exponents", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "brake.c"), "u = -0.5 * state.da;\n");
  const rig = "chain.links=1 chain.angle=1rad control.law=brake.c";
  assert.equal(JSON.parse(pendula(`horizon ${rig} --time 3 --json`, { cwd })).horizon, 3);
  const { rate1 } = columns(pendula(`poincare ${rig} --time 7`, { cwd }));
  assertNear(rate1[2] / rate1[1], Math.exp(-0.25 * 2.02), 0.02);
  const diagram = pendula(`bifurcation ${rig} --x chain.length=1:2 --count 2 --skip 0 --time 7`, { cwd });
  assert.deepEqual(columns(diagram).rate1.slice(0, 3), rate1);
  for (const exponent of JSON.parse(pendula(`lyapunov ${rig} --time 40 --json`, { cwd })).exponents)
    assertNear(exponent, -0.25, 0.04);
  writeFileSync(join(cwd, "brake.c"), "static double sum;\nsum += state.a;\nu = -0.01 * sum;\n");
  refused(`lyapunov ${rig}`, 2, /static variables/, { cwd });
  refused("lyapunov cartpole2 control.law=lqr control.limit=inf chain.angle=1rad", 1, /out of all bounds/);
});

test("poincare has run's columns, and more for impacts and orbits", () => {
  const header = (args) => pendula(args).split("\n")[0];
  assert.equal(header("poincare double --time 1"), header("run double --time 0"));
  assert.equal(header("poincare room --time 1"), "t,x,y,vx,vy,energy,along,tangential");
  assert.deepEqual(columns(pendula("poincare room --time 5")).t, columns(pendula("run room --time 5 --impacts")).t);
  assert.deepEqual(columns(pendula("poincare driven --time 5.5 --skip 2.5")).t, [3, 4, 5]);
  const { orbit, energy } = columns(pendula("poincare double --energy -20 --orbits 3 --time 10"));
  assert.deepEqual([...new Set(orbit)], [0, 1, 2]);
  for (const value of energy) assertNear(value, -20, 1e-10);
});

test("an orbit diagram does not depend on the threads, and leaves out impossible values", () => {
  const sweep = "bifurcation driven --x chain.damping=-0.05:0.1 --count 7 --skip 5 --time 3";
  const result = attempt(`${sweep} --threads 3`);
  assert.equal(result.stdout, pendula(`${sweep} --threads 1`));
  assert.match(result.stderr, /2 of 7 values are left out; the first, at chain.damping = -0.05/);
  assert.equal(columns(result.stdout).angle1.length, 15);
});

test("the orbit diagram's picture shows one branch, then two, then four", () => {
  const dots = pixelsOf(draw("bifurcation driven --x drive.torque=1.06:1.0808 --count 3"), BLUE);
  const spots = dots.filter(([x, y], i) => !dots.slice(0, i).some(([u, v]) => Math.hypot(x - u, y - v) < 4));
  const inThird = (third) => spots.filter(([x]) => Math.floor(x / 270) === third).length;
  assert.deepEqual([0, 1, 2].map(inThird), [1, 2, 4]);
});

test("run plots a circle as a circle, and keeps the peaks of many rows", () => {
  const extent = (pixels, axis) => {
    const values = pixels.map((pixel) => pixel[axis]);
    return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
  };
  const circle = pixelsOf(draw("run chain.links=1 chain.rate=8 --time 2 --plot x1:y1"), BLUE);
  assert.ok(extent(circle, 0) > 300);
  assertNear(extent(circle, 0), extent(circle, 1), 2);

  const band = pixelsOf(draw("run chain.links=1 chain.angle=1rad --time 4000 --plot angle1"), BLUE);
  assert.ok(band.length > 0.97 * extent(band, 0) * extent(band, 1) && band.length > 200_000);
});

test("every plot comes as png, svg and pdf", () => {
  const cwd = scratch();
  const commands = ["lyapunov double --time 5", "horizon room", "poincare wedge --time 20", "run cartpole --time 1"];
  for (const command of [...commands, "bifurcation room --x ball.restitution=0.9:1 --count 3 --skip 1 --time 5"])
    for (const [ending, start] of Object.entries({ png: /^.PNG/, svg: /<svg.*width="1600px"/, pdf: /^%PDF/ })) {
      pendula(`${command} view.theme=light -o plot.${ending}`, { cwd });
      assert.match(readFileSync(join(cwd, `plot.${ending}`), "latin1").slice(0, 300), start);
    }
});

test("bad requests are refused by name and leave no file", () => {
  const cwd = scratch();
  for (const [args, pattern] of [
    ["poincare double --when angle1=1", /1deg.*1rad/],
    ["poincare double --when angel1=0", /did you mean angle1/],
    ["poincare double --when angle1", /COLUMN=VALUE/],
    ["poincare double --when drive", /drive\.omega/],
    ["poincare double --when impact", /only a ball/],
    ["poincare double --when energy=0", /keeps its energy/],
    ["poincare double --energy -40", /above -29\.43 J/],
    ["poincare driven --energy 1", /keeps its energy/],
    ["poincare wedge --energy 0.1", /too little/],
    ["poincare double --plot angle1:speed", /no column 'speed'/],
    ["run double --plot angle1,,rate1", /no column ''/],
    ["bifurcation driven", /--x KEY=LO:HI/],
    ["bifurcation driven --x chain.links=1:3", /whole numbers/],
    ["bifurcation driven --x chain.mass=-2:-1", /above zero/],
    ["bifurcation driven --x drive.omega=1e-9:2e-9", /too long to wait/],
    ["lyapunov double --time 0", /--time/],
    ["horizon double --size 20", /--size/],
  ])
    refused(`${args} -o out.png`, 2, pattern, { cwd });
  refused("lyapunov double -o out.jpg", 2, /png/, { cwd });
  assert.deepEqual(readdirSync(cwd), []);
});

test("a fall that only rounding starts is not vouched for", () => {
  for (const start of [
    "double chain.angle=180deg",
    "double chain.angle=pi,0",
    "single chain.damping=0 chain.angle=-540deg",
  ]) {
    const { horizon, reached } = JSON.parse(pendula(`horizon ${start} --time 30 --json`));
    assert.ok(reached && horizon > 3 && horizon < 12, `${start}: ${horizon}`);
    assert.match(attempt(`lyapunov ${start} --time 30`).stderr, /only rounding had tipped it over by t = \d/);
  }
  for (const start of ["double", "chain.links=2", "kapitza chain.angle=180deg", "chain.links=1 chain.angle=179.9deg"])
    assert.doesNotMatch(attempt(`lyapunov ${start} --time 30`).stderr, /rounding/);
});
