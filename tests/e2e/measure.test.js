// What the commands that measure write: tables, archives, JSON and plots.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, attempt, columns, pendula, refused, scratch, succeed } from "./support.js";

// Python's own reader checks the archive's checksums.
const READ_NPZ = `
import array, ast, json, sys, zipfile
archive, found = zipfile.ZipFile(sys.argv[1]), {}
for name in archive.namelist():
    data = archive.read(name)
    values = array.array("d", data[128:])
    assert ast.literal_eval(data[10:128].decode().strip())["shape"] == (len(values),)
    found[name[:-4]] = list(values[:: int(sys.argv[2])])
print(json.dumps(found))`;

test("an npz holds each column under its name, however long", () => {
  const cwd = scratch();
  const read = (stride) => JSON.parse(succeed("python3", ["-c", READ_NPZ, "a.npz", stride], { cwd }));
  const sweep = "sweep single --x chain.length=1:2 --count 3";
  pendula(`${sweep} -o a.npz`, { cwd });
  assert.deepEqual(read("1"), { ...columns(pendula(sweep)) });
  pendula("run rope --time 0.1 --every 1e-5 -o a.npz", { cwd });
  assert.deepEqual(read("1000"), { ...columns(pendula("run rope --time 0.1 --every 0.01")) });
});

test("a sweep and a spectrum give JSON and plots", () => {
  const cwd = scratch();
  const sweep = "sweep chain.links=1 --x chain.angle=10deg:170deg --count 2 --measure period";
  assertNear(JSON.parse(pendula(`${sweep} --json`)).period[1], 4.893524274105, 1e-9);
  pendula(`${sweep} -o a.svg`, { cwd });
  assert.match(readFileSync(join(cwd, "a.svg"), "utf8"), /period \(s\)/);
  const spectrum = "spectrum chain.angle=0.002rad,0.001rad";
  pendula(`${spectrum} -o a.json`, { cwd });
  assertNear(JSON.parse(readFileSync(join(cwd, "a.json"), "utf8")).frequencies[1], 5.78735, 1e-5);
  assert.match(attempt(`${spectrum} -o a.svg`, { cwd }).stderr, /peak 1: 2\.3971/);
  assert.match(readFileSync(join(cwd, "a.svg"), "utf8"), /2\.3972/);
  refused(`${spectrum} --json -o a.csv`, 2, /\.json/);
});

test("a recording's spectrum is titled by its file, and a choice of columns is put to the user", () => {
  const cwd = scratch();
  const rows = Array.from({ length: 200 }, (_, i) => `${i / 10},${Math.cos(0.3 * i)},${Math.cos(0.5 * i)}\n`);
  writeFileSync(join(cwd, "bench.csv"), `t,Left (V),Right (V)\n${rows.join("")}`);
  assert.match(attempt("spectrum --data bench.csv", { cwd }).stderr, /--of must .* "Left \(V\)", "Right \(V\)"/);
  assert.match(attempt("spectrum bench.csv", { cwd }).stderr, /not a scene.*--data/);
  pendula("spectrum --data bench.csv --of right -o a.svg", { cwd });
  assert.match(readFileSync(join(cwd, "a.svg"), "utf8"), /Bench: spectrum of Right/);
});

test("modes that are no sideways swing of a hanging line are drawn by coordinate", () => {
  const cwd = scratch();
  const picture = (scene) => {
    pendula(`linearize ${scene} -o a.svg`, { cwd });
    return readFileSync(join(cwd, "a.svg"), "utf8");
  };
  for (const scene of ["double", "crane"]) assert.match(picture(scene), /sideways swing/);
  assert.match(picture("elastic"), /1: r, 2: a/);
});

test("a room smaller than the ball is named as the cause", () => {
  refused(["run", "world.system=ball", "room.vertices=0 0, 1mm 0, 0 1mm"], 2, /only 0.001 m across.*ball.radius/);
});

test("what render skips leaves no trail", () => {
  const cwd = scratch();
  const picture = (words) => {
    pendula(`render double ensemble.count=3 ensemble.spread=0.1 --size 200 ${words} -o a.svg`, { cwd });
    return readFileSync(join(cwd, "a.svg"), "utf8");
  };
  assert.equal(picture("--skip 2 --time 1 view.trail=none"), picture("--time 3 view.trail=none"));
  assert.ok(picture("--skip 2.9 --time 0.1").length < picture("--time 3").length / 2);
});

test("the help says whether --time includes --skip", () => {
  for (const [, name] of pendula("--help").matchAll(/^ {2}([a-z]+) {2,}/gm)) {
    const help = attempt(`${name} --help`).stdout.replace(/\s+/g, " ");
    if (/ --skip [ST] /.test(help)) assert.match(help, /(includes|not includ\w+) --skip/, name);
  }
});

test("a run's summary gives the unit in which a length has settled", () => {
  const slider = "world.system=mechanism mechanism.coordinates=x body.b.mass=1 body.b.x=x force.x=u start.x=1";
  assert.match(attempt(`run ${slider} control.law=lqr --time 20 --every 20`).stderr, /x settled within [\d.]+ m of/);
});
