// Input past each limit of docs/limits.md is refused quickly and in little memory. Processor time is capped rather than
// measured, so a loaded machine changes nothing.
import assert from "node:assert/strict";
import { readdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { execute, PENDULA, scratch } from "./support.js";

const CAPS = 'ulimit -v 1000000 && ulimit -t 2 && exec "$@"';
const MIB = 1 << 20;

const list = (count, item, separator) => Array.from({ length: count }, (_, i) => item(i)).join(separator);

/** `files` gives each name its text, or the size of a file of zeros. */
function refusedWithinCaps(line, status, pattern, files = {}) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(cwd, name), typeof content === "string" ? content : "");
    if (typeof content === "number") truncateSync(join(cwd, name), content);
  }
  const result = execute("sh", ["-c", CAPS, "sh", PENDULA, ...line.split(" ")], { cwd });
  const story = `${line.slice(0, 200)}\n${result.signal ?? result.stderr}`;
  assert.equal(result.status, status, story);
  assert.match(result.stderr, pattern, story);
  assert.deepEqual(readdirSync(cwd).sort(), Object.keys(files).sort(), story);
}

const refusedAtOnce = (line, pattern, files) => refusedWithinCaps(line, 2, pattern, files);

test("scenes", () => {
  refusedAtOnce("run chain.links=1001", /chain\.links.*at most 1000/);
  refusedAtOnce("run chain.links=1e18", /chain\.links.*at most 1000/);
  refusedAtOnce(`run chain.mass=${list(5000, () => 1, ",")}`, /chain\.mass.*1000 links/);
  refusedAtOnce("run chain.rate=1e13", /chain\.rate.*at most/);
  refusedAtOnce(`run world.gravity=${"1".repeat(300)}`, /world\.gravity/);
  refusedAtOnce("run a.ini", /a\.ini.*16 MiB/, { "a.ini": 4000 * MIB });
  refusedAtOnce("run a.ini", /a\.ini:2.*world\.gravity/, { "a.ini": `[world]\ngravity = ${"9".repeat(15 * MIB)}` });
  refusedAtOnce("run a.ini", /a\.ini.*200000 lines/, { "a.ini": "#\n".repeat(200_002) });
  refusedAtOnce("run a.ini", /a\.ini.*65536 bytes/, { "a.ini": `[control]\nscript = ${"x".repeat(70_000)}` });
});

test("rooms", () => {
  const zigzag = (separator) => list(100_002, (i) => `${i} ${i % 2}`, separator);
  refusedAtOnce("run room room.file=a.csv", /100000 vertices/, { "a.csv": zigzag("\n") });
  refusedAtOnce("run a.ini", /100000 vertices/, {
    "a.ini": `[world]\nsystem = ball\n[room]\nvertices = ${zigzag(", ")}`,
  });
  refusedAtOnce("run room room.file=a.svg", /100000 vertices/, {
    "a.svg": `<svg><polygon points="${zigzag(" ")}"/></svg>`,
  });
  refusedAtOnce("run room room.file=a.json", /100000 vertices/, { "a.json": `[${"0,".repeat(4_000_000)}0]` });
  refusedAtOnce("run room room.file=a.json", /64 deep/, { "a.json": "[".repeat(MIB) });
  refusedAtOnce("run room room.file=a.csv", /a\.csv.*16 MiB/, { "a.csv": 17 * MIB });
});

test("runs", () => {
  refusedAtOnce("run double --time 2e9", /--time.*1e\+09/);
  refusedAtOnce("run double --time 1e6 --every 1e-6", /rows; the limit is 1e\+10/);
  refusedAtOnce("run double solver.method=rk4 solver.step=9e-8", /solver\.step.*at least 1e-7/);
  refusedAtOnce("map double solver.method=euler solver.step=1e-300 -o a.csv", /solver\.step.*at least 1e-7/);
  refusedAtOnce("run double solver.tolerance=1e-300", /solver\.tolerance.*at least 1e-20/);
  refusedAtOnce("run butterfly --threads 257", /--threads.*256/);
  refusedAtOnce(`run double ${list(65, () => "--time=1", " ")}`, /64 options/);
});

test("a motion too fast to follow stops, alone or in a crowd", () => {
  const steps = /stalled at t = .*10 million steps/;
  refusedWithinCaps("run double chain.rate=1e9", 1, steps);
  refusedWithinCaps("run double chain.rate=1e9 ensemble.count=1000000", 1, steps);
  refusedWithinCaps("render double chain.rate=1e9 ensemble.count=1000000 -o a.png", 1, steps);
  for (const law of ["pid", "lqr", "swingup"])
    refusedWithinCaps(`run cartpole control.law=${law} chain.rate=1e9 ensemble.count=10000`, 1, steps);
  refusedWithinCaps("run cartpole control.law=a.c chain.rate=1e9 ensemble.count=64", 1, steps, { "a.c": "u = 0;" });
  refusedWithinCaps("run driven drive.omega=1e12", 1, steps);
  refusedWithinCaps("run double chain.damping=1e11", 1, /chain\.damping.*10 million steps/);
  const events = /stalled at t = .*1000000 times within 0\.1 s/;
  refusedWithinCaps("run world.system=ball ball.vx=1e12", 1, events);
  refusedWithinCaps("run world.system=ball ball.vx=1e9 ensemble.count=1000000", 1, events);
  refusedWithinCaps("render world.system=ball ball.vx=1e9 ensemble.count=100000 -o a.gif", 1, events);
});

test("every reader refuses an input that is binary or has no end", () => {
  for (const reader of ["run ", "run room room.file=", "run cartpole control.law=", "fit single --data "]) {
    for (const device of ["/dev/zero", "/dev/urandom"]) refusedAtOnce(reader + device, /is not a text file/);
    for (const source of ["yes 1,2", "yes ''", "yes | tr -d '\\n'", "yes 1,2 | tr '\\n' '\\r'"]) {
      const result = execute("sh", ["-c", `${source} | (${CAPS})`, "sh", PENDULA, ...`${reader}/dev/stdin`.split(" ")]);
      assert.equal(result.status, 2, `${source} | ${reader}\n${result.stderr}`);
      assert.match(result.stderr, /\/dev\/stdin.* limit/);
    }
  }
});

test("ensembles", () => {
  refusedAtOnce("run double ensemble.count=1000001", /ensemble\.count.*at most 1000000/);
  refusedAtOnce("run chain.links=1000 ensemble.count=1000000", /ensemble\.count.*at most 10000\b/);
  refusedAtOnce("run cartpole ensemble.count=10001", /ensemble\.count.*at most 10000\b/);
  refusedAtOnce("run cartpole control.law=a.c ensemble.count=65", /ensemble\.count.*at most 64/, { "a.c": "u = 0;" });
});

test("maps, pictures and films", () => {
  refusedAtOnce("map double --size 65537x1 -o a.npy", /--size.*65536/);
  refusedAtOnce("map double --size 4097x1 -o a.svg", /4096 pixels/);
  refusedAtOnce("map double --supersample 17 -o a.npy", /--supersample.*16/);
  refusedAtOnce("map double --size 65536x65536 --supersample 3 -o a.npy", /17179869184 samples/);
  refusedAtOnce("render double --size 16385x1 -o a.png", /--size.*16384/);
  refusedAtOnce("render double --size 8193x1 -o a.gif", /--size.*8192/);
  refusedAtOnce("render double --time 1e6 -o a.gif", /frames; the limit is 1000000/);
  refusedAtOnce("render double --fps 1001 -o a.mp4", /--fps.*1000/);
  refusedAtOnce(`run double --plot ${list(17, () => "x1", ",")} -o a.png`, /--plot.*16 columns/);
});

test("control", () => {
  refusedAtOnce("run cartpole control.period=1e-9", /control\.period.*at least 1e-6/);
  refusedAtOnce("run cartpole control.delay=1e9", /control\.delay.*at most 10000/);
  refusedAtOnce("run cartpole chain.links=5", /swingup takes at most 4/);
  refusedAtOnce("lqr cartpole chain.links=13", /at most 12/);
  refusedAtOnce("linearize chain.links=501", /at most 500/);
  refusedAtOnce(`score cartpole ${list(9, () => "--law=lqr", " ")}`, /at most 8/);
  refusedAtOnce("score cartpole --time 1e5", /1000000 times control\.period/);
  refusedAtOnce("run cartpole control.law=a.c", /a\.c.*1 MiB/, { "a.c": "\n".repeat(2 * MIB) });
});

test("chaos and fits", () => {
  refusedAtOnce("lyapunov chain.links=1000", /--count 25 or fewer/);
  refusedAtOnce("poincare double --orbits 1001", /--orbits.*1000/);
  refusedAtOnce("bifurcation driven --x drive.torque=1:2 --count 10001", /--count.*10000/);
  const fit = "--data a.csv --free chain.length.1";
  refusedAtOnce(`fit chain.links=11 ${fit}`, /at most 10/, { "a.csv": "t,angle1\n0,0\n" });
  refusedAtOnce(`fit single ${fit}`, /a\.csv.*2000 MiB/, { "a.csv": 2001 * MIB });
  refusedAtOnce(`fit single ${fit}`, /10 million rows/, { "a.csv": `t,angle1\n${"0,0\n".repeat(10_100_000)}` });
});
