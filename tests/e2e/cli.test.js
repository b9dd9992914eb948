import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PENDULA, assertNear, attempt, columns, execute, pendula, refused, scratch, until } from "./support.js";

const shell = (script, options) => execute("bash", ["-o", "pipefail", "-c", script, PENDULA], options);

test("run gives the double pendulum of the Lagrangian integrated in 113-bit floats", () => {
  const csv = pendula("run double --time 8 --every=2");
  assert.equal(csv.split("\n")[0], "t,angle1,angle2,rate1,rate2,x1,y1,x2,y2,energy");
  const { t, angle1, angle2, energy } = columns(csv);
  assert.deepEqual(t, [0, 2, 4, 6, 8]);
  assertNear(angle1[4], -0.6199119911448028, 1e-10);
  assertNear(angle2[4], 0.6222538612127588, 1e-10);
  assertNear(energy[4], 0.1490359429502357, 1e-12);
});

test("rows fall on the times as they were written, and the last survives rounding", () => {
  assert.deepEqual(columns(pendula("run --time 0.3 --every 0.1")).t, [0, 0.1, 0.2, 0.3]);
  const last = (every) => pendula(`run double --time 60 --every ${every}`).trim().split("\n").pop();
  assert.equal(last("1/30"), last("60"));
});

test("an ensemble's rows go by time and then copy, and so do its impacts", () => {
  const rows = columns(pendula("run double ensemble.count=3 ensemble.spread=0.2 --time 1 --every 1"));
  assert.deepEqual(rows.copy, [0, 1, 2, 0, 1, 2]);
  assertNear(rows.angle1[2] - rows.angle1[0], 0.2, 1e-15);
  const drop = "run world.system=ball world.gravity=2 ball.y=1.1 --time 3.5 --impacts";
  const impacts = columns(pendula(`${drop} ensemble.count=2 ensemble.spread=1`));
  assert.deepEqual(impacts.copy, [0, 1, 0, 1]);
  assert.deepEqual(impacts.x, [1.5, 2.5, 1.5, 2.5]);
  impacts.t.forEach((t, row) => assertNear(t, row < 2 ? 1 : 3, 1e-12));
  assertNear(columns(pendula(drop)).vy[0], 2, 1e-12);
});

test("a row that falls exactly on an impact has the velocity after it", () => {
  const ball = "run world.system=ball world.gravity=0 ball.radius=0.5";
  assert.deepEqual(columns(pendula(`${ball} ball.vx=1 --time 3 --every 1.5`)).vx, [1, -1, -1]);
  const copies = "ensemble.count=2 ensemble.spread=2";
  assert.deepEqual(columns(pendula(`${ball} ${copies} ball.vx=1 --time 0.5 --every 0.5`)).vx, [1, 1, 1, -1]);
  const corner = columns(pendula(`${ball} ball.x=0.5 ball.y=0.5 ball.vx=-1 ball.vy=-2 --time 0`));
  assert.deepEqual([corner.vx, corner.vy], [[1], [2]]);
});

test("a cart that leaves its track is reported, with no law and in an ensemble too", () => {
  const coasting = "run world.system=cart cart.v=-2 cart.track=0.5 --every 0.1";
  assert.match(attempt(`${coasting} --time 1`).stderr, /left the track \(cart\.track=0\.5\) at 0\.25 s/);
  assert.match(attempt(`${coasting} --time 1 ensemble.count=3`).stderr, /copy 0 had left the track.* 0\.3 s/);
  assert.doesNotMatch(attempt(`${coasting} --time 0.2`).stderr, /track/);
});

test("an npy file holds the same numbers as the CSV", () => {
  const cwd = scratch();
  pendula("run cartpole --time 1 --every 0.5 -o rows.npy", { cwd });
  const npy = readFileSync(join(cwd, "rows.npy"));
  const start = 10 + npy.readUInt16LE(8);
  assert.match(npy.toString("latin1", 0, start), /^\x93NUMPY.*'<f8'.*'shape': \(3, 9\)/s);
  const numbers = pendula("run cartpole --time 1 --every 0.5").trim().split(/[,\n]/).slice(9);
  assert.equal(npy.length, start + 8 * numbers.length);
  numbers.forEach((number, i) => assertNear(npy.readDoubleLE(start + 8 * i), Number(number), 0));
});

test("what show prints, as a file or a link, runs the same", () => {
  const cwd = scratch();
  const scene = "triple chain.mass.2=1/3 chain.angle.1=2.2rad";
  pendula(`show ${scene} -o rig.ini`, { cwd });
  const link = `file:///lab.html${pendula(`show ${scene} --link`).trim()}`;
  for (const source of ["rig.ini", link])
    assert.equal(pendula(`run ${source} --time 20 --every 20`, { cwd }), pendula(`run ${scene} --time 20 --every 20`));
});

test("every command has help with examples, and keys lists what show writes", () => {
  const commands = [...pendula("--help").matchAll(/^ {2}([a-z]+) {2,}/gm)].map((match) => match[1]);
  assert.ok(commands.length >= 12);
  for (const name of commands) assert.match(pendula(`${name} --help`), RegExp(`Examples:\n[^]*pendula ${name}`));
  assert.match(pendula("--version"), /^pendula \d+\.\d+\.\d+\n/);
  assert.equal(JSON.parse(pendula("keys --json"))["world.gravity"].default, "9.81");
  assert.match(pendula("keys"), /chain\.length +1 +m: /);
  assert.match(pendula("scenes"), /^butterfly +\S/m);
});

test("only what is near is suggested", () => {
  refused("run chain.texture=1", 2, /unknown key 'chain\.texture'; 'pendula keys' lists/);
  for (const slip of ["chain.dampng", "chain.damp", "chian.damping", "chaindamping"])
    refused(`run ${slip}=1`, 2, /the nearest is chain\.damping/);
  refused("wavelets double", 2, /'wavelets' is neither a command nor a scene; 'pendula --help'/);
  refused("tripple", 2, /neither a command nor a scene; did you mean triple/);
  refused("run abc", 2, /'pendula scenes' lists/);
  refused("map --abc", 2, /see 'pendula map --help'/);
});

test("control codes never reach the terminal, and show's escapes read back", () => {
  const cwd = scratch();
  const isPlain = (bytes) => !/[^\n\t\P{Cc}]|\ufffd/u.test(bytes);
  const link = "#world.system=cart&control.law=script&control.script=%1b%5b2J%07%7f%c2%9b%9b%0d%0a%5cx{1b}%5cx1b%c3%a9";
  const shown = pendula(["show", link]);
  assert.ok(isPlain(shown), shown);
  assert.ok(shown.includes(String.raw`"\x{1b}[2J\x{07}\x{7f}\x{c2}\x{9b}\x{9b}\r\n\\x{1b}\\x1bé"`), shown);
  writeFileSync(join(cwd, "s.ini"), shown);
  const script = (source) => pendula(["show", source, "--link"], { cwd }).match(/control\.script=[^&\n]*/)[0];
  assert.equal(script("s.ini"), script(link));

  const hostile = "\x1b[2J\x9b";
  writeFileSync(join(cwd, `${hostile}.c`), `#warning ${hostile}\nu = 0;`);
  writeFileSync(join(cwd, `${hostile}.csv`), pendula("run single --time 2").replace("energy", hostile));
  for (const args of [
    [hostile],
    ["run", `${hostile}=1`],
    ["run", `--${hostile}`],
    ["show", "cartpole", `control.law=${hostile}.c`],
    ["run", "cartpole", `control.law=${hostile}.c`, "--time=0"],
    ["score", "cartpole", `--law=${hostile}.c`, "--time=1.1"],
    ["fit", "single", `--data=${hostile}.csv`],
  ]) {
    const { stdout, stderr } = attempt(args, { cwd });
    assert.ok((stdout + stderr).includes("[2J") && isPlain(stdout + stderr), JSON.stringify([args, stdout, stderr]));
  }
});

test("a map with one axis given says what the other is, and what that overrides", () => {
  const note = (axes) => attempt(`map double ${axes} --size 2 --time 0.1`).stderr;
  assert.match(
    note("--x chain.angle=0:90deg"),
    /--y chain\.angle\.2=-180deg:180deg, which overrides --x's chain\.angle\.2/,
  );
  assert.match(note("--y chain.angle=0:90deg"), /--x chain\.angle\.1=.* overrides --y's chain\.angle\.1/);
  assert.match(note("--y chain.mass=1:2"), /--x chain\.angle\.1=.* overrides the scene's chain\.angle\.1/);
  assert.equal(note("--x chain.angle=0:90deg --y chain.mass=1:2") + note(""), "");
});

test("bad usage ends with 2 and says what to do", () => {
  refused("rnu double", 2, /did you mean run/);
  refused("run double --tme 1", 2, /did you mean --time/);
  refused("run double --time", 2, /--time needs a value/);
  refused("run double --time -1", 2, /--time is -1/);
  refused("run double --every 0", 2, /--every/);
  refused("run double --impacts", 2, /for a ball/);
  refused("run double single", 2, /'single'/);
  refused("run --chain.mass=2", 2, /no dashes/);
  refused("run double -o rows.doc", 2, /\.csv/);
  refused("run cartpole control.law=script", 2, /pendula web/);
  refused("view", 2, /no display and no terminal[^]*pendula render/);
  refused("view --window", 2, /no display/);
});

test("a run that blows up ends with 1, names the time and the cause, and keeps the old file", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "rows.csv"), "old");
  refused("run double solver.method=euler solver.step=0.2 --time 1000 -o rows.csv", 1, /t = \d.*solver\.step/, { cwd });
  assert.deepEqual(readdirSync(cwd), ["rows.csv"]);
  assert.equal(readFileSync(join(cwd, "rows.csv"), "utf8"), "old");
});

test("a closed pipe, a full disk and an unwritable path end with the right status and lose nothing", () => {
  const cwd = scratch();
  const closed = shell('"$0" run double --time 1e6 | head -n 1');
  assert.deepEqual([closed.status, closed.stderr], [0, ""]);
  for (const command of ["run double", "keys", "--help"]) {
    const full = shell(`"$0" ${command} >/dev/full`);
    assert.equal(full.status, 1);
    assert.match(full.stderr, /No space left/);
  }
  refused("run double --time 1e6 -o nowhere/rows.csv", 1, /cannot write nowhere\/rows\.csv/, { cwd });
  for (const command of ["run -o old.csv", "run -o old.npy", "render -o old.png", "render --time 1 -o old.gif"]) {
    const name = command.split(" ").pop();
    const folder = scratch();
    writeFileSync(join(folder, name), "old");
    assert.equal(shell(`ulimit -f 1; "$0" ${command} double`, { cwd: folder }).status, 1, command);
    assert.deepEqual(readdirSync(folder), [name]);
    assert.equal(readFileSync(join(folder, name), "utf8"), "old");
  }
});

test("an output that is a link is written through it", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "real.csv"), "old");
  symlinkSync("real.csv", join(cwd, "link.csv"));
  pendula("run --time 0 -o link.csv", { cwd });
  assert.equal(readlinkSync(join(cwd, "link.csv")), "real.csv");
  assert.match(readFileSync(join(cwd, "real.csv"), "utf8"), /^t,/);
});

for (const command of ["run --every 1e8 -o old.csv", "render -o old.gif", "render -o old.mp4", "render -o old.png"])
  test(`Ctrl-C stops '${command}' and leaves the older file`, async () => {
    const cwd = scratch();
    const name = command.split(" ").pop();
    writeFileSync(join(cwd, name), "old");
    const time = /gif|mp4/.test(name) ? "30000" : "1e8";
    const child = spawn(PENDULA, [...command.split(" "), "double", "--time", time], { cwd, stdio: "ignore" });
    const ended = once(child, "exit");
    await until("the temporary file", () => execute("ls", ["-l", `/proc/${child.pid}/fd`]).stdout.includes(cwd));
    child.kill("SIGINT");
    assert.deepEqual(await ended, [null, "SIGINT"]);
    assert.deepEqual(readdirSync(cwd), [name]);
    assert.equal(readFileSync(join(cwd, name), "utf8"), "old");
  });

test("long work shows a progress bar on a terminal, and only there", () => {
  const command = "run double --time 1e8 --every 1e8 -o rows.csv";
  const waited = shell(`script -qec "timeout --foreground 3 '$0' ${command}" /dev/null`, { cwd: scratch() });
  assert.match(waited.stdout, /run \[ *\] +0% +\S+ \S+ left/);
  assert.doesNotMatch(shell(`timeout 1 "$0" ${command}`, { cwd: scratch() }).stderr, /%/);
});

test("a controller that a scene file names runs only when trusted", () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "law.c"), "u = 7;");
  writeFileSync(join(cwd, "rig.ini"), "[world]\nsystem = cart\n[control]\nlaw = law.c\n");
  for (const command of ["run", "view", "render -o a.png", "map -o a.csv", "score", "horizon"])
    refused(`${command} rig.ini`, 2, /--trust/, { cwd });
  for (const consent of ["--trust", "control.law=law.c"])
    assert.deepEqual(columns(pendula(`run rig.ini ${consent} --time 0`, { cwd })).u, [7]);
  assert.equal(attempt("show rig.ini", { cwd }).status, 0);
});
