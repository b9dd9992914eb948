// Other compilers and processors against this build. They have every front end off, which tests that option too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { WERROR, build } from "./builds.js";
import { PENDULA, ROOT, assertNear, columns, execute, pendula, scratch, succeed } from "./support.js";
import { TRAJECTORIES } from "./trajectories.js";

function bareBuild(name, settings) {
  const folder = join(dirname(PENDULA), "cross", name);
  build(ROOT, folder, ["-DPENDULA_FRONT_ENDS=OFF", `-DPENDULA_WERROR=${WERROR}`, ...settings], "pendula");
  return join(folder, "pendula");
}

const runner =
  (program, ...first) =>
  (words, options) =>
    succeed(program, [...first, ...words.split(" ")], options);

const clang = bareBuild("clang", ["-DCMAKE_C_COMPILER=clang"]);
const arm = bareBuild("aarch64", [
  "-DCMAKE_SYSTEM_NAME=Linux",
  "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
  "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
  "-DCMAKE_EXE_LINKER_FLAGS=-static",
]);
const OTHERS = {
  clang: runner(clang),
  "aarch64, with NEON": runner("qemu-aarch64", arm),
};
const trajectories = (run) => TRAJECTORIES.map(({ words }) => run(words));
const expected = trajectories(pendula);

for (const [name, run] of Object.entries(OTHERS))
  test(`${name} gives the same bits after 1,000 s`, () => assert.deepEqual(trajectories(run), expected));

function flips(run, words) {
  const cwd = scratch();
  run(`map ${words} --x chain.angle.1=1rad:3rad --y chain.angle.2=-3rad:2rad --size 11x9 --time 2 -o map.csv`, { cwd });
  return readFileSync(join(cwd, "map.csv"), "utf8")
    .trim()
    .split(/[,\n]/)
    .map((value) => (value === "inf" ? 9 : Number(value)));
}

const VECTOR_UNITS = {
  ...OTHERS,
  "x86-64 with SSE2 alone": runner("qemu-x86_64", "-cpu", "qemu64", PENDULA),
  "x86-64 with AVX2": runner("qemu-x86_64", "-cpu", "Haswell", PENDULA),
};
for (const [name, run] of Object.entries(VECTOR_UNITS))
  test(`the vector kernels of ${name} agree with single trajectories and with this build`, () => {
    assert.match(run("--version"), RegExp(`vector unit: ${name.match(/NEON|SSE2|AVX2/) ?? ""}`));
    for (const scene of ["double", "triple chain.drag=0.1", "driven", "cartpole2 control.law=none"]) {
      const copies = columns(run(`run ${scene} ensemble.count=19 ensemble.spread=0.1 --time 2 --every 2`));
      assertNear(copies.angle1[19 + 9], columns(pendula(`run ${scene} --time 2 --every 2`)).angle1[1], 1e-10);
    }
    for (const [words, tolerance] of Object.entries({ double: 1e-9, triple: 1e-9, "double --draft": 1e-2 })) {
      const here = flips(pendula, words);
      assert.ok(here.filter((time) => time < 2).length > 20);
      flips(run, words).forEach((time, i) => assertNear(time, here[i], tolerance));
    }
  });

test("a build with every front end off needs only the C library, and says what it lacks", () => {
  const needed = [...succeed("readelf", ["-d", clang]).matchAll(/NEEDED.*\[(.*)\]/g)].map((match) => match[1]);
  assert.deepEqual(needed.sort(), ["libc.so.6", "libm.so.6"]);
  for (const words of ["web -o a.html", "render -o a.png", "map -o a.png", "view --terminal", "run control.law=a.c"]) {
    const result = execute(clang, words.split(" "));
    assert.equal(result.status, 2, words);
    assert.match(result.stderr, /PENDULA_[A-Z]+/);
  }
});
