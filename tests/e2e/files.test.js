// No command destroys a file: not by writing over an input, and not by finishing after a signal.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, mkdirSync, readFileSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PENDULA, attempt, execute, pendula, refused, scratch, until } from "./support.js";

const ROOM = "0,0\n4,0\n4,3\n0,3\n";
const SCENE = "[chain]\nlinks = 1\nangle = 1rad\n";

function folderOf(files) {
  const cwd = scratch();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  return cwd;
}

const contents = (cwd) =>
  readdirSync(cwd).map((name) => {
    const path = join(cwd, name);
    return [name, statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, "utf8")];
  });

/** `line` goes through a shell, so that it may redirect. */
function refusedAndKept(line, cwd, pattern = /overwrit/) {
  const before = contents(cwd);
  const result = execute("sh", ["-c", `"$0" ${line}`, PENDULA], { cwd });
  assert.equal(result.status, 2, `${line}\n${result.stderr}`);
  assert.match(result.stderr, pattern, line);
  assert.deepEqual(contents(cwd), before, line);
}

test("no command writes over its scene", () => {
  const commands = ["run", "render", "map", "lyapunov", "horizon", "poincare", "bifurcation"];
  if (!process.env.PENDULA_SANITIZED) commands.push("web"); // that build has no page
  for (const command of [...commands, "linearize", "lqr", "score", "fit", "show"])
    refusedAndKept(`${command} s.png -o s.png`, folderOf({ "s.png": SCENE }), /s\.png is the scene.*overwritten by -o/);
});

test("nor over a room, a controller, its headers or a recording", () => {
  const cwd = folderOf({
    "room.csv": ROOM,
    "room.ini": "[world]\nsystem = ball\n[room]\nfile = room.csv\n",
    "law.c": '#include "gains.h"\nu = GAIN;',
    "gains.h": '#include "more.h"\n',
    "more.h": "#define GAIN 0\n",
    "s.ini": SCENE,
    "data.txt": pendula("run single --time 1"),
    "m.csv.checkpoint": SCENE,
    "n.csv.checkpoint.old": SCENE,
  });
  for (const line of [
    "run world.system=ball room.file=room.csv -o room.csv",
    "run room.ini -o room.csv",
    "run room.ini 'room.vertices=0 0, 4 0, 4 4, 0 4' -o room.csv",
    "lqr cartpole control.law=law.c -o law.c",
    "lqr cartpole control.law=law.c -o more.h",
    "score cartpole --law lqr --law law.c -o law.c",
    "fit s.ini --data data.txt --save s.ini",
    "fit s.ini --data /dev/stdin -o data.txt < data.txt",
    "map m.csv.checkpoint -o m.csv",
    "map n.csv.checkpoint.old -o n.csv",
    "show s.ini >> s.ini",
    "run room.ini -o - >> room.csv",
    "fit s.ini --data data.txt -o same.txt --save ./same.txt",
    "fit s.ini --data data.txt --save room.ini >> room.ini",
  ])
    refusedAndKept(line, cwd);
});

test("a file is known by any spelling or link", () => {
  const cwd = folderOf({ "s.ini": SCENE });
  mkdirSync(join(cwd, "sub"));
  symlinkSync(".", join(cwd, "here"));
  symlinkSync("s.ini", join(cwd, "soft.ini"));
  symlinkSync("sub/../new.txt", join(cwd, "dangling.txt"));
  linkSync(join(cwd, "s.ini"), join(cwd, "hard.ini"));
  for (const name of ["./s.ini", "sub/../s.ini", "here/s.ini", join(cwd, "s.ini"), "soft.ini", "hard.ini"]) {
    refusedAndKept(`show s.ini -o ${name}`, cwd);
    refusedAndKept(`show ${name} -o s.ini`, cwd);
  }
  for (const name of ["here/new.txt", "dangling.txt"])
    refusedAndKept(`fit --data d.csv -o new.txt --save ${name}`, cwd);
});

test("a device, a built-in name and a namesake in another folder are no clash", () => {
  const cwd = folderOf({ "s.ini": SCENE, double: "old" });
  mkdirSync(join(cwd, "sub"));
  pendula("show /dev/null -o /dev/null", { cwd });
  pendula("show s.ini -o sub/s.ini", { cwd });
  pendula("show double -o double", { cwd });
  assert.equal(execute("sh", ["-c", '"$0" show double -o /dev/stdout > out.ini', PENDULA], { cwd }).status, 0);
  assert.equal(readFileSync(join(cwd, "out.ini"), "utf8"), readFileSync(join(cwd, "double"), "utf8"));
  refused("show absent.ini -o other.ini", 2, /cannot read absent\.ini/, { cwd });
});

/** Clock ticks, which are hundredths of a second, that a process has run for. */
const ticksOf = (pid) => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[11]);

// Each spends seconds inside one call of a library. Processor time is capped, so that ignoring the signal fails.
for (const [line, signal] of [
  ["render double --size 12000 -o old.png", "SIGINT"],
  ["linearize chain.links=500 -o old.txt", "SIGTERM"],
])
  test(`${signal} stops '${line}' and keeps the older file`, async () => {
    const name = line.split(" ").pop();
    const cwd = folderOf({ [name]: "old" });
    const child = spawn("sh", ["-c", `ulimit -t 3 && exec "$0" ${line}`, PENDULA], { cwd, stdio: "ignore" });
    const ended = once(child, "exit");
    await until("the work to begin", () => ticksOf(child.pid) >= 20);
    child.kill(signal);
    assert.deepEqual(await ended, [null, signal]);
    assert.deepEqual(contents(cwd), [[name, "old"]]);
  });

test("a drawing that is given as the scene is pointed to room.file", () => {
  const cwd = folderOf({ "plan.svg": '<svg width="4" height="3"><rect width="4" height="3"/></svg>' });
  refused("run plan.svg", 2, /room\.file=plan\.svg/, { cwd });
});

test("a shape that is left out of a drawn room is named, unless it is a background", () => {
  const room = '<polygon points="0,0 4,0 4,3 0,3"/>';
  const cwd = folderOf({
    "disc.svg": `<svg width="4" height="3">${room}\n<circle cx="1" cy="1" r="0.2"/></svg>`,
    "plain.svg": `<svg width="4" height="3"><rect width="100%" height="100%"/>${room}</svg>`,
  });
  const said = (words) => attempt(`run world.system=ball ${words} --time 1`, { cwd }).stderr;
  assert.match(said("room.file=disc.svg"), /disc\.svg:2: a circle or rectangle is left out/);
  assert.doesNotMatch(said("room.file=plain.svg"), /left out/);
  assert.doesNotMatch(said("room.file=disc.svg room.vertices=0,0,5,0,5,5,0,5"), /left out/);
});
