// What `make run` does around the build.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { HEADLESS, PENDULA, ROOT, execute, readPicture, scratch, succeed } from "./support.js";

test("with nothing to show it on, it prints a run with its energy error and writes the fractal", () => {
  const folder = scratch();
  symlinkSync(PENDULA, join(folder, "pendula"));
  const printed = succeed(join(ROOT, "scripts/first-run.sh"), [folder]);
  assert.match(printed, /energy error[^]* 8 +-0\.619911991 +0\.622253861 +-?\d\.\de(-1[3-9]|\+00)\n/);
  assert.ok(readPicture(printed.match(/fractal is in (.*)/)[1]).width > 500);
  assert.ok(existsSync(printed.match(/browser, is in (.*)/)[1]));
});

test("where apt is missing, it lists what to install", () => {
  const PATH = scratch();
  for (const tool of ["tr", "sort", "xargs", "fold", "sed", "echo"])
    symlinkSync(succeed("which", [tool]).trim(), join(PATH, tool));
  const printed = succeed(join(ROOT, "scripts/packages.sh"), ["build"], { env: { ...HEADLESS, PATH } });
  assert.match(printed, /no apt[^]*cmake[^]*libglfw3-dev/);
});

/** A folder of shell scripts that stand in for programs, and an environment that finds them first. */
function standIns(scripts) {
  const cwd = scratch();
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(cwd, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { cwd, env: { ...HEADLESS, PATH: `${cwd}:${process.env.PATH}` } };
}

test("a first run goes on past a part that the build lacks, but not past a failure", () => {
  const firstRun = (status) => {
    const { cwd } = standIns({ pendula: `[ "$1" != map ] || exit ${status}; exec "${PENDULA}" "$@"` });
    return execute(join(ROOT, "scripts/first-run.sh"), [cwd]);
  };
  const lean = firstRun(2);
  assert.equal(lean.status, 0);
  assert.match(lean.stdout, /\d\n\nThe live lab, for a browser, is in .*\n$/);
  assert.equal(firstRun(1).status, 1);
});

// An empty machine whose distribution has no runtime for wasm32. Like apt, it refuses a whole list for one name.
const APT = {
  id: "echo 0",
  "dpkg-query": "touch installed; sed 's/^/installed /' installed",
  "apt-cache": "echo make",
  "apt-get": `case "$*" in
    *-wasm32*) exit 100 ;;
    *--simulate*) ;;
    update*) echo >>updates ;;
    *) printf '%s\\n' "$@" >>installed ;;
  esac`,
};
const installPackages = (machine) => execute(join(ROOT, "scripts/packages.sh"), ["build"], machine);

test("a package that the distribution lacks keeps no other out, and is not asked for again", () => {
  const machine = standIns(APT);
  const first = installPackages(machine);
  assert.equal(first.status, 0);
  assert.match(first.stderr, /^Going on without .*: libclang-rt-\d+-dev-wasm32\n$/);
  assert.match(readFileSync(join(machine.cwd, "installed"), "utf8"), /^cmake$[^]*^libglfw3-dev$[^]*^wasi-libc$/m);
  const second = installPackages(machine);
  assert.deepEqual([second.status, second.stdout, second.stderr], [0, "", ""]);
  assert.equal(readFileSync(join(machine.cwd, "updates"), "utf8"), "\n");
});

test("without the right to install, it says what to ask for and goes on", () => {
  const result = installPackages(standIns({ ...APT, id: "echo 1000", sudo: "exit 1" }));
  assert.equal(result.status, 0);
  assert.match(result.stderr, /^.*as root: apt-get install .*cmake.*\n$/);
});

/** Configures the project in one folder, again and again. */
function configurer() {
  const folder = scratch();
  const configure = (settings, env = {}) =>
    execute("cmake", ["-S", ROOT, "-B", folder, ...settings], { env: { ...HEADLESS, ...env } });
  const commands = () => readFileSync(join(folder, "apps/cli/commands.inc"), "utf8").match(/(?<=\()\w+/g);
  return { configure, has: (command) => commands().includes(command) };
}

test("a part without its packages is left out with one line, unless insisted on, and comes in with them", () => {
  const { configure, has } = configurer();
  const bare = { PKG_CONFIG_LIBDIR: scratch(), PKG_CONFIG_PATH: undefined, WASI_SYSROOT: scratch() };
  const lean = configure([], bare);
  assert.equal(lean.status, 0, lean.stderr);
  assert.deepEqual(
    lean.stderr
      .trim()
      .split("\n")
      .map((line) => line.match(/^Leaving out (.*): cannot find .+\.$/)?.[1]),
    ["pictures and films", "the window", "the terminal", "linearize and lqr", "the web page"],
  );
  assert.deepEqual(["run", "render", "lqr", "fit", "web"].filter(has), ["run", "fit"]);

  const insisting = configure(["-DPENDULA_WEB=ON"], bare);
  assert.equal(insisting.status, 1);
  assert.match(insisting.stderr, /PENDULA_WEB is ON, but wasi-libc cannot be found/);

  assert.equal(configure([]).stderr, "");
  assert.ok(["render", "lqr", "fit", "web"].every(has));
});

test("the page's C library is found in other layouts, and a clang that cannot link leaves the page out", () => {
  const { configure, has } = configurer();
  const sysroot = join(scratch(), "a sysroot");
  const files = succeed("dpkg-query", ["--listfiles", "wasi-libc"]);
  mkdirSync(join(sysroot, "lib"), { recursive: true });
  symlinkSync(files.match(/.*(?=\/wasi\/api\.h)/)[0], join(sysroot, "include"));
  symlinkSync(dirname(files.match(/.*crt1-reactor\.o/)[0]), join(sysroot, "lib/wasm32-wasi"));
  assert.equal(configure([`-DWASI_SYSROOT=${sysroot}`]).stderr, "");
  assert.ok(has("web"));

  const clang = join(standIns({ clang: 'exec clang -resource-dir "$(dirname "$0")" "$@"' }).cwd, "clang");
  assert.match(configure([`-DWASI_CLANG=${clang}`]).stderr, /^Leaving out the web page: .*runtime for wasm32\.\n$/);
  assert.ok(!has("web") && has("render"));
});

test("warnings are errors in CI alone", () => {
  const plan = (env) => succeed("make", ["--dry-run", "checked-build"], { cwd: ROOT, env });
  const plain = { ...HEADLESS, MAKEFLAGS: undefined, PENDULA_WERROR: undefined };
  assert.match(plan(plain), /-DPENDULA_WERROR=OFF/);
  const make = succeed("which", ["make"]).trim();
  const { env } = standIns({ make: `exec ${make} --dry-run checked-build` });
  assert.match(succeed(join(ROOT, ".ci/run"), [], { env: { ...plain, PATH: env.PATH } }), /-DPENDULA_WERROR=ON/);
});
