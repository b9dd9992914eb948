import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertHolds, bytesOf, LONG_MAP, sizeOf, start, tilesResumed } from "./maps.js";
import { attempt, execute, PENDULA, refused, ROOT, scratch, until } from "./support.js";

const SHORT_MAP = "map --size 80 --time 0.6";

/** Runs with room for only so many bytes in any one file, which must not be enough. */
function runOutOfRoom(command, bytes, cwd) {
  const result = execute("prlimit", [`--fsize=${bytes}`, PENDULA, ...command.split(" ")], { cwd });
  assert.equal(result.status, 1, result.stderr);
  assert.match(result.stderr, /cannot write .*too large/);
  return result;
}

function finish(command, cwd) {
  const result = attempt(command, { cwd });
  assert.equal(result.status, 0, result.stderr);
  return result.stderr;
}

test("after Ctrl-C and then SIGKILL, the same command gives the same bytes", async () => {
  const cwd = scratch();
  const command = `${LONG_MAP} -o a.png`;
  const kept = join(cwd, "a.png.checkpoint");
  for (const signal of ["SIGINT", "SIGKILL"]) {
    const before = sizeOf(kept);
    const { child, ended } = start(PENDULA, `${command} --threads 1`.split(" "), { cwd });
    await until("some tiles", () => sizeOf(kept) > before + 5000);
    child.kill("SIGSTOP");
    refused(command, 1, /another map is being written/, { cwd });
    child.kill(signal);
    child.kill("SIGCONT");
    const result = await ended;
    assert.equal(result.signal, signal);
    assert.match(result.stderr, signal === "SIGINT" ? /kept in a\.png\.checkpoint/ : /resuming/);
    assert.deepEqual(readdirSync(cwd), ["a.png.checkpoint"]);
  }
  assert.ok(tilesResumed(finish(`${command} --threads 3`, cwd)) >= 4);
  assert.deepEqual(readdirSync(cwd), ["a.png"]);
  assertHolds(join(cwd, "a.png"), bytesOf(LONG_MAP, "a.png"));
});

test("a full disk loses nothing, whether it stops the tiles or the output", () => {
  const cwd = scratch();
  const command = `${SHORT_MAP} -o a.npy --threads 1`;
  writeFileSync(join(cwd, "a.npy"), "the last map");
  runOutOfRoom(command, 9000, cwd);
  assert.equal(tilesResumed(runOutOfRoom(command, 30000, cwd).stderr), 4);
  assert.equal(readFileSync(join(cwd, "a.npy"), "utf8"), "the last map");
  assert.match(finish(command, cwd), /13 of 13 tiles/);
  assert.deepEqual(readdirSync(cwd), ["a.npy"]);
  assertHolds(join(cwd, "a.npy"), bytesOf(SHORT_MAP, "a.npy"));
});

test("a damaged tile is computed again, and the count of nan survives", () => {
  const cwd = scratch();
  const map = `${SHORT_MAP} --x chain.mass.1=-1:3`;
  runOutOfRoom(`${map} -o a.csv --threads 1`, 9000, cwd);
  const bytes = readFileSync(join(cwd, "a.csv.checkpoint"));
  bytes[3000] ^= 1;
  writeFileSync(join(cwd, "a.csv.checkpoint"), bytes);
  const said = finish(`${map} -o a.csv`, cwd);
  assert.equal(tilesResumed(said), 3);
  assert.match(said, /1600 of 6400 pixels are nan/);
  assertHolds(join(cwd, "a.csv"), bytesOf(map, "a.csv"));
});

test("other settings are never mixed in", () => {
  const changes = ["--time 0.61", "--draft", "--measure flip2", "--size 80x81", "--supersample 2", "chain.mass.2=1.01"];
  for (const change of [...changes, "--x chain.angle.1=-179deg:179deg", "solver.tolerance=1e-9"]) {
    const cwd = scratch();
    runOutOfRoom(`${SHORT_MAP} -o a.npy`, 9000, cwd);
    assert.match(finish(`${SHORT_MAP} ${change} -o a.npy`, cwd), /other settings; starting afresh/);
    assert.deepEqual(readdirSync(cwd), ["a.npy"]);
    assertHolds(join(cwd, "a.npy"), bytesOf(`${SHORT_MAP} ${change}`, "a.npy"));
  }
});

test("colours are no setting of the tiles", () => {
  const cwd = scratch();
  runOutOfRoom(`${SHORT_MAP} -o a.png --threads 1`, 9000, cwd);
  assert.equal(tilesResumed(finish(`${SHORT_MAP} view.colours=ocean --bare -o a.png`, cwd)), 8);
  assertHolds(join(cwd, "a.png"), bytesOf(`${SHORT_MAP} view.colours=ocean --bare`, "a.png"));
});

test("a change to the controller, to a file that it includes, or just to the values starts afresh", () => {
  const scene = "map chain.links=1 control.law=laws/law.c control.limit=5 --size 7x3 --time 3 -o a.csv --threads 1";
  const command = `${scene} --x chain.angle.1=171deg:191deg --y chain.rate.1=-0.1:0.1`;
  const law = `#include <unistd.h>
    #include "gain.h"
    double control(State state, Sys sys, double u, double t) {
      if (t == 0 && access("off", F_OK) == 0 || t > 0 && u == 0) return 0;`;
  for (const [name, contents, message] of [
    ["laws/law.c", `${law} return 0; }`, /other settings/],
    ["laws/gain.h", "#define GAIN -50\n", /other settings/],
    ["off", "", /gives other values/],
  ]) {
    const cwd = scratch();
    mkdirSync(join(cwd, "laws"));
    writeFileSync(join(cwd, "laws/gain.h"), '#pragma once\n#include "gain.h"\n#define GAIN 50\n');
    writeFileSync(join(cwd, "laws/law.c"), `${law} return GAIN * (PI - state.a) - 10 * state.da; }`);
    runOutOfRoom(command, 200, cwd);
    writeFileSync(join(cwd, name), contents);
    assert.match(finish(command, cwd), message);
    assert.equal(readFileSync(join(cwd, "a.csv"), "utf8"), "0,0,0,0,0,0,0\n".repeat(3));
  }
});

test("long work under other settings is set aside, and taken up again", () => {
  const cwd = scratch();
  runOutOfRoom(`${SHORT_MAP} -o a.npy --threads 1`, 9000, cwd);
  const anHourOn = Date.now() / 1000 + 3600;
  utimesSync(join(cwd, "a.npy.checkpoint"), anHourOn, anHourOn);
  assert.match(finish("map --size 8 -o a.npy", cwd), /keeping it as a\.npy\.checkpoint\.old/);
  assert.equal(tilesResumed(finish(`${SHORT_MAP} -o a.npy`, cwd)), 4);
  assert.deepEqual(readdirSync(cwd), ["a.npy"]);
});

const FIXTURE = join(ROOT, "tests/fixtures/v1/region.csv.checkpoint");
const FIXTURE_MAP = [
  "map chain.links=1 control.law=lqr control.q=100 control.limit=5 --measure balanced --time 4 --size 8x3",
  "--x chain.angle.1=134deg:226deg --y chain.damping=0:1 -o region.csv",
].join(" ");

test("a checkpoint of version 1 resumes", () => {
  const cwd = scratch();
  copyFileSync(FIXTURE, join(cwd, "region.csv.checkpoint"));
  assert.equal(tilesResumed(finish(FIXTURE_MAP, cwd)), 13);
  assert.equal(readFileSync(join(cwd, "region.csv"), "utf8"), "0,1,1,1,1,1,1,0\n".repeat(3));
});

test("so does one whose release rounded differently", () => {
  const cwd = scratch();
  const stored = readFileSync(join(ROOT, "tests/fixtures/v1/ball.csv.checkpoint"));
  writeFileSync(join(cwd, "ball.csv.checkpoint"), stored);
  const said = finish("map room --size 8x3 --time 20 --measure lyapunov -o ball.csv", cwd);
  assert.match(said, /rounds differently/);
  assert.equal(tilesResumed(said), 13);
  const values = readFileSync(join(cwd, "ball.csv"), "utf8").split(/[,\n]/).map(Number);
  for (let tile = 0; tile < 13; tile++) assert.equal(values[tile], stored.readDoubleLE(40 + 16 * tile));
});

test("a checkpoint of a later version, or a stranger's file, is kept and not read", () => {
  for (const [offset, message] of [
    [12, /another version/],
    [0, /something else/],
  ]) {
    const cwd = scratch();
    const bytes = readFileSync(FIXTURE);
    bytes[offset]++;
    writeFileSync(join(cwd, "region.csv.checkpoint"), bytes);
    assert.match(finish(FIXTURE_MAP, cwd), message);
    assertHolds(join(cwd, "region.csv.checkpoint.old"), bytes);
  }
});
