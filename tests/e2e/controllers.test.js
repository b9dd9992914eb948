// C controllers under `run`: statuses, prints, signals, locales and an installed copy.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import {
  HEADLESS,
  PENDULA,
  ROOT,
  assertNear,
  attempt,
  columns,
  execute,
  pendula,
  refused,
  scratch,
  succeed,
  until,
} from "./support.js";

const RUN = "run cartpole control.law=law.c --time 1 --every 0.5";

function withLaw(source) {
  const cwd = scratch();
  writeFileSync(join(cwd, "law.c"), source);
  return { cwd };
}

function isAlive(pid) {
  try {
    return !/zombie/.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

test("each step of the tutorial does what the page says", () => {
  const page = readFileSync(join(ROOT, "docs/controllers.md"), "utf8");
  const [move, hold, park, swing] = [...page.matchAll(/```c\n([^`]*)```/g)].map((block) => block[1]);
  const ending = (source, start) => {
    const run = columns(pendula(`run cartpole control.law=law.c ${start} --time 30 --every 30`, withLaw(source)));
    return { x: run.cart_x[1], height: -Math.cos(run.angle1[1]) };
  };
  assertNear(ending(move, "").x, 1, 0.1);
  const held = ending(hold, "cart.x=0 chain.angle=160deg");
  assert.ok(held.height > 0.9 && Math.abs(held.x) > 5);
  for (const [source, start] of [
    [park, "cart.x=0 chain.angle=160deg"],
    [swing, "cart.x=0 chain.angle=0"],
    [swing, ""],
  ]) {
    const parked = ending(source, start);
    assertNear(parked.x, 0, 0.01);
    assertNear(parked.height, 1, 1e-4);
  }
});

test("a compile error exits 2, and a failure exits 1", () => {
  refused(RUN, 2, /law\.c:2: error/, withLaw("u = 1;\nu = 2 *;\nu = 3;\n"));
  refused(RUN, 1, /law\.c called exit at t = 0\.51 s/, withLaw("if (t > 0.5) exit(0);"));
  refused(RUN, 2, /law\.c/, { cwd: scratch() });
});

test("prints go to standard error, even just before a crash", () => {
  const result = attempt(RUN, withLaw('printf("at %g\\n", t); u = 2; if (t == 1) abort();'));
  assert.match(result.stderr, /^at 0\nat 0\.01\n[^]*at 1\n.*crashed/);
  assert.doesNotMatch(result.stdout, /at 0/);
});

test("a scene file's controller needs --trust or naming", () => {
  const options = withLaw('fclose(fopen("ran", "w")); u = 2;');
  writeFileSync(join(options.cwd, "rig.ini"), "[control]\nlaw = law.c\n");
  refused("run rig.ini --time 1 --every 1", 2, /--trust/, options);
  assert.throws(() => readFileSync(join(options.cwd, "ran")));
  for (const consent of ["--trust", "control.law=law.c"])
    assert.deepEqual(columns(pendula(`run rig.ini --time 1 --every 1 ${consent}`, options)).u, [2, 2]);
});

test("a decimal-comma locale changes nothing", () => {
  const options = withLaw('u = 9.81 + atof("0.5");');
  succeed("localedef", ["-i", "de_DE", "-f", "ISO-8859-1", join(options.cwd, "comma")]);
  options.env = { ...HEADLESS, LOCPATH: options.cwd, LC_ALL: "comma" };
  assert.equal(succeed("locale", ["decimal_point"], options), ",\n");
  assert.deepEqual(columns(pendula(RUN, options)).u, [10.31, 10.31, 10.31]);
});

test("an installed copy finds its helper wherever it is moved", () => {
  const options = withLaw("u = 2;");
  const [program, helper] = ["bin/pendula", "libexec/pendula/pendula-law"].map((path) =>
    join(options.cwd, "a b", path),
  );
  for (const path of [program, helper]) mkdirSync(dirname(path), { recursive: true });
  copyFileSync(PENDULA, program);
  assert.match(execute(program, RUN.split(" "), options).stderr, /pendula-law, which is missing/);
  copyFileSync(join(dirname(PENDULA), "pendula-law"), helper);
  assert.deepEqual(columns(succeed(program, RUN.split(" "), options)).u, [2, 2, 2]);
});

for (const signal of ["SIGINT", "SIGKILL"])
  test(`no helper, nor anything that it started, outlives ${signal}`, async () => {
    const options = withLaw(`#include <unistd.h>
      int child = fork();
      if (child) printf("pids %d %d %d\\n", getppid(), getpid(), child);
      for (;;) pause();`);
    const program = spawn(PENDULA, RUN.split(" "), { ...options, stdio: ["ignore", "ignore", "pipe"] });
    const ended = once(program, "exit");
    const [printed] = await once(program.stderr, "data");
    program.kill(signal);
    assert.deepEqual(await ended, [null, signal]);
    const pids = printed
      .toString()
      .match(/pids (\d+) (\d+) (\d+)/)
      .slice(1);
    await until("the helpers to end", () => !pids.some(isAlive));
  });

test("a controller is told the target and the limit, and reads NaN where there is no sensor", () => {
  const source = "u = sys.target + sys.limit / 8 + state.q[0] + isnan(state.dq[1]) / isnan(state.da);";
  const run = columns(pendula(`${RUN} control.target=0.25 control.limit=16 control.sensors=cart_x`, withLaw(source)));
  assertNear(run.u[0], 0.25 + 2 - 1.5 + 1, 1e-15);
});

test("the MPC example reaches a target within a limit at which clipped feedback drops the pole", () => {
  const rig = "run cartpole chain.angle=180deg control.limit=15 control.target=4 --time 10 --every 0.05";
  const planned = columns(pendula(`${rig} control.law=${join(ROOT, "examples/controllers/mpc.c")}`));
  assertNear(planned.cart_x.at(-1), 4, 0.01);
  assert.ok(planned.angle1.every((angle) => Math.abs(angle - Math.PI) < 0.3));
  assert.ok(planned.u.some((u) => Math.abs(u) === 15));
  const clipped = columns(pendula(`${rig} control.law=lqr control.q=10,1,10,1 control.r=0.01`));
  assert.ok(clipped.angle1.some((angle) => Math.abs(angle - Math.PI) > 2));
});

test("far from its limit, the MPC example is the LQR of its own step", () => {
  const { K } = JSON.parse(
    pendula("lqr cartpole control.q=10,1,10,1 control.r=0.01 control.period=0.08 --discrete --json"),
  );
  const law = `control.law=${join(ROOT, "examples/controllers/mpc.c")}`;
  const run = columns(pendula(`run cartpole ${law} cart.x=0.1 cart.v=0.2 chain.angle=179deg chain.rate=0.1 --time 0`));
  assertNear(run.u[0], -(0.1 * K[0] + 0.2 * K[1] - (Math.PI / 180) * K[2] + 0.1 * K[3]), 1e-7);
});
