import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertNear, attempt, columns, pendula, readPicture, refused, scratch } from "./support.js";

const RIG = "chain.length=0.32,0.24 chain.mass=0.2,0.13 chain.damping=0.002,0.0005";
const GUESS = `${RIG} chain.mass.2=0.26 chain.damping.1=0.001`;
const FREE = "--free chain.mass.2,chain.damping.1";
const truth = columns(pendula(`run ${RIG} chain.angle=110deg,-45deg --time 3 --every 1/60`));

/** A folder with data.csv: the header, and a line for each row of the true motion. */
function folderWith(header, line) {
  const cwd = scratch();
  const rows = truth.t.map((_, i) =>
    line(Object.fromEntries(Object.keys(truth).map((name) => [name, truth[name][i]]))),
  );
  writeFileSync(join(cwd, "data.csv"), [header, ...rows, ""].join("\n"));
  return { cwd };
}

const degrees = (angle) => ((angle * 180) / Math.PI).toFixed(1);
const plain = () => folderWith("t,angle1 (deg),angle2 (deg)", (r) => [r.t, degrees(r.angle1), degrees(r.angle2)]);

function assertFinds(options, where) {
  const result = JSON.parse(pendula(`fit ${GUESS} --data data.csv ${FREE} --json ${options}`, where));
  assertNear(result.values["chain.mass.2"], 0.13, 5e-4);
  assertNear(result.values["chain.damping.1"], 0.002, 1e-4);
  assert.deepEqual(result.warnings, []);
  return result;
}

test("the error allows for a pivot that a short arc leaves unsure", () => {
  const cwd = scratch();
  const rig = "chain.links=1 chain.damping=0.01";
  const { t, x1, y1 } = columns(pendula(`run ${rig} chain.length=0.6 chain.angle=30deg --time 15 --every 1/60`));
  const rows = t.map((time, i) => [time, Math.round(x1[i] * 300) / 300, Math.round(y1[i] * 300) / 300]);
  writeFileSync(join(cwd, "data.csv"), ["t,x,y", ...rows].join("\n"));
  const fit = (more) => JSON.parse(pendula(`fit ${rig} --data data.csv --free chain.length --json ${more}`, { cwd }));
  const { values, errors } = fit("");
  assertNear(values["chain.length"], 0.6, 3 * errors["chain.length"]);
  assert.ok(errors["chain.length"] > 2 * fit("--pivot 0,0").errors["chain.length"]);
});

test("the JSON has values, errors and the residual that rounding leaves", () => {
  const result = assertFinds("", plain());
  assertNear(result.rms, (0.1 * Math.PI) / 180 / Math.sqrt(12), 1e-4);
  assert.ok(result.errors["chain.mass.2"] > 1e-6 && result.errors["chain.mass.2"] < 1e-4);
  assert.ok(result.window >= 1);
  assertNear(result.start.angle[0], truth.angle1[0], 1e-3);
});

test("the report says how the file was read, the plot is drawn, and the saved scene replays the recording", () => {
  const where = plain();
  const report = pendula(`fit ${GUESS} --data data.csv ${FREE} --from 0.49 -o fit.png --save fitted.ini`, where);
  assert.match(report, /angle2 is "angle2 \(deg\)", in deg/);
  assert.match(report, /chain\.mass\.2 +0\.1\d+ ± 0\.0+\d\d kg/);
  assert.match(report, /RMS residual 0\.000\d+ rad over \d windows? of [\d.]+ s/);
  const replay = columns(pendula("run fitted.ini --time 1 --every 1/60", where));
  replay.angle2.forEach((angle, i) => assertNear(angle, truth.angle2[i + 30], 3e-3));
  const { rgb } = readPicture(join(where.cwd, "fit.png"));
  let orange = 0;
  for (let i = 0; i < rgb.length; i += 3) orange += rgb[i] > rgb[i + 2] + 80;
  assert.ok(orange > 3000, `only ${orange} pixels of the second link`);
});

test("pixels with y downward are questioned, and then fitted", () => {
  const pixels = (x, y) => [(640 + 800 * x).toFixed(1), (480 - 800 * y).toFixed(1)];
  const where = folderWith("t,x,y,x,y", (r) => [r.t, ...pixels(r.x1, r.y1), ...pixels(r.x2, r.y2)]);
  refused(`fit ${GUESS} --data data.csv ${FREE}`, 2, /data\.csv:1: .*--y-axis down/, where);
  assert.match(assertFinds("--y-axis down", where).read.join("\n"), /pivot is at \(640, 480\)/);
  assertFinds("--y-axis down --pivot 640,480", where);
});

test("zero can be anywhere, and a sensor can turn the other way", () => {
  const turned = (by) => (r) => [r.t, degrees(r.angle1 + by), degrees(-r.angle2 - by)];
  const names = "--columns t,angle1:deg,-angle2:deg";
  assertFinds(`${names} --zero right`, folderWith("t,a,b", turned(-Math.PI / 2)));
  assertFinds(`${names} --zero up`, folderWith("t,a,b", turned(Math.PI)));
  assertFinds(`${names} --zero 0.5rad`, folderWith("t,a,b", turned(0.5)));
  assertFinds(`${names} --zero auto`, folderWith("t,a,b", turned(2)));
});

test("a run is chosen from a list, and rows without times take a rate", () => {
  const heading = (run) =>
    ["Time (s)", '"Angle, Ch 1+2 (rad)', '"Angle, Ch 3+4 (rad)'].map((name, i) => `${name} Run #${run}${i ? '"' : ""}`);
  const runs = folderWith([...heading(3), ...heading(7)].join(), (r) => [r.t, 0, 0, r.t, r.angle1, r.angle2]);
  refused(`fit ${GUESS} --data data.csv`, 2, /--run N from 1 \(Run #3\), 2 \(Run #7\)/, runs);
  assertFinds("--run 2", runs);
  const untimed = folderWith("angle1 (deg),angle2 (deg)", (r) => [degrees(r.angle1), degrees(r.angle2)]);
  refused(`fit ${GUESS} --data data.csv`, 2, /--rate/, untimed);
  assertFinds("--rate 60", untimed);
});

test("a wide swing's sideways position alone gives its length", () => {
  const cwd = scratch();
  const { t, x1 } = columns(pendula("run single chain.length=0.6 chain.angle=50deg --time 6 --every 1/30"));
  writeFileSync(
    join(cwd, "data.csv"),
    ["t,x (cm)", ...t.map((time, i) => [time, (40 + 100 * x1[i]).toFixed(1)])].join("\n"),
  );
  const { values } = JSON.parse(pendula("fit single --data data.csv --free chain.length --json", { cwd }));
  assertNear(values["chain.length"], 0.6, 3e-4);
});

test("keys that cannot be told apart get no error, and a warning", () => {
  const { status, stdout, stderr } = attempt(
    `fit ${RIG} --data data.csv --free chain.mass,chain.damping --json`,
    plain(),
  );
  assert.equal(status, 0);
  const result = JSON.parse(stdout);
  assert.deepEqual(result.undetermined, [["chain.mass.1", "chain.mass.2", "chain.damping.1", "chain.damping.2"]]);
  assert.equal(result.errors["chain.mass.1"], null);
  assert.match(stderr, /cannot tell chain\.mass\.1, .* apart/);
});

test("bad requests are refused, and leave no files", () => {
  const where = plain();
  const before = readFileSync(join(where.cwd, "data.csv"), "utf8");
  refused(`fit ${FREE}`, 2, /--data FILE/, where);
  refused("fit --data none.csv -o fit.png --save fitted.ini", 2, /none\.csv/, where);
  refused("fit --data data.csv --free chain.mas", 2, /--free: .*chain\.mass/, where);
  refused("fit world.system=ball --data data.csv", 2, /world\.system must be chain/, where);
  refused("fit --data data.csv --zero 90", 2, /--zero .* with its unit/, where);
  refused("fit --data data.csv --save data.csv", 2, /would be overwritten/, where);
  assert.equal(readFileSync(join(where.cwd, "data.csv"), "utf8"), before);
  assert.ok(!existsSync(join(where.cwd, "fit.png")) && !existsSync(join(where.cwd, "fitted.ini")));
});
