// Runs each command of docs/experiments.md for its numbers, and holds those in bold to the digits that they show.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, assertNear, columns, pendula } from "./support.js";

const json = (command) => JSON.parse(pendula(`${command} --json`));
const degrees = (angle) => (angle * 180) / Math.PI;
/** A sweep's measure at the value nearest to `x`. */
const at = (sweep, measure, x) => {
  const distances = sweep.values.map((value) => Math.abs(value - x));
  return sweep[measure][distances.indexOf(Math.min(...distances))];
};
const peaks = (command) => json(command.replace(/ --[xy]lim \S+/g, "")).frequencies.sort();

/** The last value before the amplitude's greatest jump. */
function jump(command) {
  const { values, amplitude } = json(command);
  const steps = amplitude.slice(1).map((next, i) => Math.abs(next - amplitude[i]));
  return values[steps.indexOf(Math.max(...steps))];
}

/** By the name of its picture: from an experiment's command and text to its numbers, in the page's order. */
const NUMBERS = {
  period(command) {
    const sweep = json(command);
    return [10, 90, 170].map((angle) => at(sweep, "period", (angle * Math.PI) / 180));
  },
  resonance(command) {
    const { values, amplitude, phase } = json(command);
    const top = amplitude.indexOf(Math.max(...amplitude));
    return [values[top], amplitude[top], phase[top]];
  },
  hysteresis: (command) => [jump(command), jump(command.replace(/=([\d.]+):([\d.]+)/, "=$2:$1"))],
  kapitza(command) {
    const column = command.replace(/omega=\S+/, "omega=49:51").replace(/--size \d+/, "--size 1");
    const leans = pendula(column).trim().split("\n").map(Number).reverse();
    const strokes = leans.map((_, i) => (Number(command.match(/drive.y=0:(\S+)/)[1]) * (i + 0.5)) / leans.length);
    const standing = strokes.filter((_, i) => leans[i] < Math.PI / 2);
    return [Math.min(...standing), Math.min(...strokes.filter((y, i) => y > 0.15 && leans[i] > Math.PI / 2))];
  },
  modes: peaks,
  beats(command) {
    const [slow, fast] = peaks(command);
    return [slow, fast, (2 * Math.PI) / (fast - slow)];
  },
  wave(command) {
    const run = command.replace(/^render/, "run").replace(/--time.*/, "--time 40 --every 20");
    const { t, angle1 } = columns(pendula(run));
    const count = (time, angle) => t.filter((_, i) => t[i] === time && Math.abs(degrees(angle1[i]) - angle) < 0.01);
    return [count(20, 60).length, count(20, -60).length, count(40, 60).length];
  },
  elastic(command) {
    const sweep = json(command);
    return [20, 14].map((k) => degrees(at(sweep, "amplitude", k)));
  },
  /* A doubling has happened once points so many periods apart differ, by more than a slow transient leaves. */
  doublings(command) {
    const [torques, points] = Object.values(columns(pendula(command)));
    const differs = (i, lag) => torques[i] === torques[i + lag] && Math.abs(points[i] - points[i + lag]) > 5e-3;
    return [1, 2, 4].map((lag) => torques.find((_, i) => differs(i, lag)));
  },
  horizon: (command) => [json(command).horizon],
  stadium: (command) => [json(command).exponents[0]],
  step(command) {
    const { rise, settling, peak_lean } = json(command);
    return [rise, settling, peak_lean];
  },
  crane(command, text) {
    const placed = json(text.match(/`pendula (place .*?)`/)[1]).K;
    assert.equal(placed.map((gain) => gain.toFixed(2)).join(), command.match(/gains=(\S+)/)[1]);
    const { settling, overshoot, peak_u } = json(command);
    return [settling, 100 * overshoot, peak_u];
  },
};

const experiments = readFileSync(join(ROOT, "docs/experiments.md"), "utf8").split(/^### /m).slice(1);

test("every experiment is on the page", () => assert.equal(experiments.length, Object.keys(NUMBERS).length));

for (const text of experiments)
  test(text.split("\n")[0], () => {
    const [, command, name] = text.match(/^pendula (.*) -o (\w+)\.png$/m);
    assert.ok(text.includes(`(pictures/experiments/${name}.png)`));
    const quoted = [...text.matchAll(/\*\*(\d+\.?(\d*))\*\*/g)];
    const found = NUMBERS[name](command, text);
    assert.equal(quoted.length, found.length, `found ${found}`);
    quoted.forEach(([, number, decimals], i) => assertNear(found[i], Number(number), 0.5 * 10 ** -decimals.length));
  });
