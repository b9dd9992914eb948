// Builds a clone, installs it by both routes, removes the clone, and uses what was installed.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { BUILD_OPTIONS, WERROR, build } from "./builds.js";
import { HEADLESS, ROOT, columns, execute, pendula, scratch, succeed } from "./support.js";

/** A repository of the working tree as it stands, committed or not. */
function publish() {
  const folder = scratch();
  const listed = succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], { cwd: ROOT });
  for (const path of listed.split("\0"))
    if (path && statSync(join(ROOT, path), { throwIfNoEntry: false })) cpSync(join(ROOT, path), join(folder, path));
  const git = (...words) =>
    succeed("git", ["-c", "user.name=test", "-c", "user.email=test@localhost", ...words], { cwd: folder });
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--no-gpg-sign", "--message=The working tree");
  return `file://${folder}`;
}

const url = publish();
const clone = join(scratch(), "pendula");
const [installed, unpacked] = [join(scratch(), "a prefix"), scratch()];
succeed("git", ["clone", url, clone]);
// Neither a wasm-opt on PATH nor flags for this machine's linker may reach the page's build.
const tools = scratch();
writeFileSync(join(tools, "wasm-opt"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
const surroundings = { ...BUILD_OPTIONS.env, PATH: `${tools}:${process.env.PATH}`, LDFLAGS: "-Wl,--hash-style=gnu" };
surroundings.CMAKE_BUILD_TYPE = "None"; // which compiles quickest
succeed("make", ["package"], { ...BUILD_OPTIONS, env: surroundings, cwd: clone });
const built = join(clone, "build-package");
const deb = join(
  built,
  readdirSync(built).find((name) => name.endsWith(".deb")),
);
const dependencies = succeed("dpkg-deb", ["--field", deb, "Depends"]);
succeed("dpkg-deb", ["--extract", deb, unpacked]);
succeed("cmake", [built, `-DCMAKE_INSTALL_PREFIX=${installed}`]);
succeed("cmake", ["--install", built]);
rmSync(clone, { recursive: true });

const prefix = join(unpacked, "usr");
const libraries = dirname(succeed("find", [prefix, "-name", "libpendula.a"]).trim());
const example = readFileSync(join(ROOT, "README.md"), "utf8").match(/```c\n(#include <pendula[^]*?)```/)[1];
const answer = columns(pendula("run double chain.mass.2=500g --time 10 --every 10")).angle2[1];
const assertAnswer = (printed) => assert.equal(Number(printed.match(/angle2 = (\S+)/)[1]), answer);

for (const [name, folder] of Object.entries({ "cmake --install": installed, "the package": prefix }))
  test(`${name} gives a program that runs a pendulum, a C controller and web`, () => {
    const cwd = scratch();
    const run = (words) => succeed(join(folder, "bin/pendula"), words.split(" "), { cwd });
    assert.equal(run("run double --every 5"), pendula("run double --every 5"));
    writeFileSync(join(cwd, "law.c"), "u = sqrt(sys.M - 1);");
    assert.deepEqual(columns(run("run cartpole control.law=law.c --time 0")).u, [2]);
    run("web double -o lab.html");
    assert.match(readFileSync(join(cwd, "lab.html"), "utf8"), /WebAssembly/);
  });

test("the package names what it needs, and carries the notices", () => {
  for (const name of ["libglfw3", "libcairo2", "libncursesw6", "liblapacke", "tcc", "fonts-dejavu-core"])
    assert.ok(dependencies.includes(name), `${dependencies} lacks ${name}`);
  assert.doesNotMatch(readFileSync(join(libraries, "pkgconfig/pendula.pc"), "utf8"), /rpath/);
  const notices = readFileSync(join(prefix, "share/doc/pendula/copyright"), "utf8");
  assert.match(notices, /MIT License[^]*libtcc[^]*Lesser General/);
});

test("both libraries export the released symbols and no others", () => {
  const released = ["symbols.txt", "symbols-2.txt"].flatMap((name) =>
    readFileSync(join(ROOT, "tests/fixtures/v1", name), "utf8")
      .trim()
      .split("\n"),
  );
  for (const [flag, name] of [
    ["--dynamic", "libpendula.so"],
    ["--extern-only", "libpendula.a"],
  ]) {
    const symbols = succeed("nm", [flag, "--defined-only", join(libraries, name)]).match(/(?<= [A-Z] )\S+/g);
    // The static library's two objects call each other through a few hidden names.
    const exported = symbols.filter((symbol) => !(name.endsWith(".a") && symbol.startsWith("pnd_internal_")));
    assert.deepEqual(exported.sort(), released.sort());
  }
  assert.match(succeed("readelf", ["-d", join(libraries, "libpendula.so")]), /SONAME.*\[libpendula\.so\.0\]/);
});

test("the README's example builds through pkg-config, as C, as C++ and statically, and runs as it is", () => {
  assert.equal(example, readFileSync(join(ROOT, "examples/library/swing.c"), "utf8"));
  const cwd = scratch();
  const PKG_CONFIG_PATH = dirname(succeed("find", [installed, "-name", "pendula.pc"]).trim());
  const env = { ...HEADLESS, PKG_CONFIG_PATH, LD_LIBRARY_PATH: undefined };
  writeFileSync(join(cwd, "swing.c"), example);
  const warnings = `-Wall -Wextra -pedantic-errors ${WERROR ? "-Werror" : ""}`;
  for (const [compiler, link] of [
    ["cc -std=c99", ""],
    ["c++ -x c++", ""],
    ["cc -static", "--static"],
  ]) {
    const script = `eval ${compiler} ${warnings} swing.c "$(pkg-config ${link} --cflags --libs pendula)" && ./a.out`;
    assertAnswer(succeed("sh", ["-c", script], { cwd, env }));
  }
});

test("the manual's example links with the static library and nothing but libm, and prints the command's bits", () => {
  const source = join(ROOT, "examples/library/chaos.c");
  assert.ok(readFileSync(join(ROOT, "docs/library.md"), "utf8").includes(readFileSync(source, "utf8")));
  const cwd = scratch();
  succeed("cc", [source, `-I${prefix}/include`, join(libraries, "libpendula.a"), "-lm", "-lpthread"], { cwd });
  const [largest] = JSON.parse(pendula("lyapunov double --time 5min --json")).exponents;
  assert.equal(parseFloat(succeed(join(cwd, "a.out"), [])), largest);
});

const ROUTES = {
  find_package: "find_package(pendula 0.1 REQUIRED)",
  FetchContent: `include(FetchContent)
FetchContent_Declare(pendula GIT_REPOSITORY ${url} GIT_TAG main)
FetchContent_MakeAvailable(pendula)`,
};
for (const [name, lines] of Object.entries(ROUTES))
  test(`the README's example builds through ${name}`, () => {
    const folder = scratch();
    writeFileSync(join(folder, "swing.c"), example);
    const programs = ["pendula", "static"].map(
      (kind) => `add_executable(with_${kind} swing.c)\ntarget_link_libraries(with_${kind} pendula::${kind})\n`,
    );
    const project = `cmake_minimum_required(VERSION 3.20)\nproject(swing C)\n${lines}\n${programs.join("")}`;
    writeFileSync(join(folder, "CMakeLists.txt"), project);
    mkdirSync(join(folder, "build"));
    build(folder, join(folder, "build"), [`-DCMAKE_PREFIX_PATH=${installed}`, "-DCMAKE_BUILD_TYPE=Debug"]);
    for (const kind of ["pendula", "static"]) assertAnswer(succeed(join(folder, "build", `with_${kind}`), []));
  });

test("the man page renders without a warning", () => {
  const env = { ...HEADLESS, LC_ALL: "C.UTF-8", MANWIDTH: "120" };
  const page = execute("man", ["--warnings", "--local-file", join(prefix, "share/man/man1/pendula.1")], { env });
  assert.equal(page.stderr, "");
  assert.match(page.stdout, /COMMANDS[^]*--every DT[^]*SCENES[^]*butterfly[^]*KEYS[^]*chain\.inertia \(kg m²\)/);
});

test("bash and zsh complete commands, scenes, keys and choices", () => {
  const env = { ...HEADLESS, PATH: `${join(prefix, "bin")}:${process.env.PATH}` };
  const bash = `. "$0"; COMP_LINE=$1 COMP_POINT=\${#1}; _pendula; echo "\${COMPREPLY[@]}"`;
  // The stand-ins print what zsh's own functions would offer.
  const zsh = `compadd() { shift $@[(i)--]; print -rl -- $@ }; compset() {}; _files() {}
words=(\${=1}) CURRENT=\${#\${=1}}; complete() { . $2 }; complete "$1" "$2"`;
  for (const [line, offer] of [
    ["pendula lyap", "lyapunov"],
    ["pendula run butt", "butterfly"],
    ["pendula run double chain.ine", "chain.inertia="],
    ["pendula map --x world.g", "world.gravity="],
    ["pendula run --eve", "--every"],
    ["pendula run solver.method=r", "solver.method=rk4"],
  ]) {
    const byBash = succeed("bash", ["-c", bash, join(prefix, "share/bash-completion/completions/pendula"), line], {
      env,
    });
    assert.equal(byBash.trim(), offer.replace(/.*=(?=.)/, ""));
    const byZsh = succeed("zsh", ["-fc", zsh, "zsh", line, join(prefix, "share/zsh/vendor-completions/_pendula")], {
      env,
    });
    assert.equal(byZsh.trim(), offer);
  }
});
