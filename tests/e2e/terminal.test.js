// The real terminal program, in a tmux server of its own, started from a shell with job control.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HEADLESS, PENDULA, assertNear, execute, refused, scratch, succeed, until } from "./support.js";

const BRAILLE = /[\u2801-\u28ff]/;

class Terminal {
  constructor(t) {
    this.folder = scratch();
    const unset = { TMUX: undefined, LC_ALL: undefined, LC_CTYPE: undefined, NO_COLOR: undefined };
    this.env = { ...HEADLESS, ...unset, LANG: "C.UTF-8", PENDULA };
    const shell = "PS1='ready> ' TERM=screen-256color HISTFILE= exec bash --norc --noediting -i";
    this.tmux("new-session", "-d", "-x", "80", "-y", "24", shell, ";", "set", "status", "off");
    t.after(() => this.tmux("kill-server"));
  }

  tmux(...words) {
    return succeed("tmux", ["-S", this.path("socket"), "-f", "/dev/null", "-u", ...words], {
      cwd: this.folder,
      env: this.env,
    });
  }

  path = (name) => join(this.folder, name);
  keys = (...names) => this.tmux("send-keys", ...names);
  screen = (...flags) => this.tmux("capture-pane", "-p", ...flags);
  modes = () => this.tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{mouse_sgr_flag}#{cursor_flag}").trim();
  resize = (columns, rows) => this.tmux("resize-window", "-x", `${columns}`, "-y", `${rows}`);
  pid = () => Number(readFileSync(this.path("pid"), "utf8"));

  line(command) {
    this.keys("-l", `${command}\r`);
  }

  async start(args, variables = "") {
    this.line(`stty -g > before; ${variables} sh -c 'echo $$ > pid; exec "$PENDULA" "$@"' - ${args}`);
    await this.shows(/q quit/);
  }

  waitFor(what, condition) {
    return until(
      () => `${what} in\n${this.screen()}`,
      () => condition(this.screen()),
    );
  }

  shows = (pattern) => this.waitFor(pattern, (screen) => screen.match(pattern));

  async reads(label) {
    return Number((await this.shows(new RegExp(` ${label} (-?[\\d.]+)`)))[1]);
  }

  /** Each report is [code, column, row, ending], and all go in one burst. */
  mouse(...reports) {
    this.keys("-l", reports.map(([code, column, row, end]) => `\x1b[<${code};${column};${row}${end}`).join(""));
  }

  save(source, name = "law.c") {
    writeFileSync(this.path("new"), source);
    renameSync(this.path("new"), this.path(name));
  }

  /** Returns the program's exit status. */
  async isRestored() {
    await this.waitFor("the shell", (screen) => this.modes() === "0001" && /ready> *\n*$/.test(screen));
    this.line(`s=$?; stty -g | cmp - before && echo "status $s, restored"`);
    return Number((await this.shows(/status (\d+), restored\nready> *\n*$/))[1]);
  }
}

const click = (column, row, button = 0) => [
  [button, column, row, "M"],
  [button, column, row, "m"],
];

test("a controller goes through an edit, a syntax error, a crash and a recovery", async (t) => {
  const terminal = new Terminal(t);
  await terminal.start("cartpole control.law=law.c");
  assert.match(readFileSync(terminal.path("law.c"), "utf8"), /^\/\/ Edit and save/);
  await terminal.waitFor("a second to pass", (screen) => /Time [1-9]/.test(screen));

  terminal.save('static int n; if (!n++) printf("\\033[2Jtook over at %.2f\\n", t);\nu = 1.25;');
  assert.ok(Number((await terminal.shows(/took over at ([\d.]+)/))[1]) >= 1, "the run goes on");
  await terminal.shows(/u 1\.25 N/);

  writeFileSync(terminal.path("law.c"), "u = 2;\nu = 3 +;\nu = 4;\n");
  assert.match((await terminal.shows(/law\.c:2: error/)).input, /u 1\.25 N/);

  terminal.save("*(int *)0 = 0;");
  await terminal.shows(/law\.c crashed .* at t = [\d.]+ s/);
  await terminal.shows(/u 0\.00 N/);

  terminal.save("for (;;) {}");
  await terminal.waitFor("the new law", (screen) => !screen.includes("crashed"));
  terminal.keys("?");
  await terminal.shows(/Keys/);
  terminal.keys("Escape");
  await terminal.shows(/law\.c hung/);

  terminal.save("u = -2.5;");
  await terminal.waitFor("recovery", (screen) => /u -2\.50 N/.test(screen) && !screen.includes("hung"));
  terminal.keys("q");
  assert.equal(await terminal.isRestored(), 0);
});

test("a scene's sentence on what to try is under the picture, or in the help where it does not fit", async (t) => {
  const terminal = new Terminal(t);
  await terminal.start("room --terminal --paused");
  await terminal.shows(/Press \? for something to try/);
  terminal.keys("?");
  await terminal.shows(/Try this +Set Copies/);
  terminal.keys("?");
  terminal.resize(160, 24);
  await terminal.shows(/Try this\. Set Copies/);
});

test("a saved scene file reloads, and a mistake in it is marked", async (t) => {
  const terminal = new Terminal(t);
  const scene = (x) =>
    `[world]\nsystem = mechanism\n[mechanism]\ncoordinates = s\n[start]\ns = 2\n[body.b]\nmass = 1\n${x}\n`;
  terminal.save(scene("x = s"), "my.ini");
  await terminal.start("my.ini --terminal --paused");
  terminal.save(scene("y = 3*slip"), "my.ini");
  await terminal.shows(/my\.ini:9: [^]*»slip«/);
  writeFileSync(terminal.path("my.ini"), scene("y = s\n[world]\ngravity = 4"));
  await terminal.shows(/Reloaded my\.ini/);
  assert.equal(await terminal.reads("Potential"), 8);
});

test("the cart's keys nudge it and choose its start, and a paused lab sleeps until a save", async (t) => {
  const terminal = new Terminal(t);
  terminal.save("u = 0;");
  await terminal.start("cartpole control.law=law.c --paused");
  const first = (await terminal.shows(/x -1\.500 m +ẋ 0\.00 m\/s/)).input;
  assert.match(first, BRAILLE);
  assert.match(first, / 0 m /);

  const wakes = () => Number(readFileSync(`/proc/${terminal.pid()}/status`, "utf8").match(/\nvol\S+\s+(\d+)/)[1]);
  let last = -1;
  let still = 0;
  await until("an idle program", () => {
    still = wakes() === last ? still + 1 : 0;
    last = wakes();
    return still >= 5;
  });
  terminal.save("u = ;");
  await terminal.shows(/law\.c:1: error/);

  terminal.keys("Right", "Right", "Left");
  await terminal.shows(/Rate 1\.00 rad\/s/);
  for (const [key, x, angle] of [
    ["Up", "0.000", "160.0"],
    ["d", "0.000", "0.0"],
    ["Down", "-1.500", "30.0"],
    ["u", "0.000", "180.0"],
  ]) {
    terminal.keys(key, "Enter", "Space");
    await terminal.shows(new RegExp(`x ${x} m[^]*Angle ${angle}°`));
  }
});

test("a room is drawn, and a ball is made, dropped and stopped in it", async (t) => {
  const terminal = new Terminal(t);
  await terminal.start("world.system=ball");
  terminal.keys("p");
  await terminal.shows(/Drawing a room/);
  terminal.mouse(...click(24, 19), ...click(56, 19), ...click(70, 12), ...click(70, 12, 1), ...click(56, 6));
  const before = terminal.screen();
  terminal.mouse([35, 30, 10, "M"]);
  await terminal.waitFor("a rubber band", (screen) => screen !== before);
  terminal.mouse(...click(24, 6, 2));
  await terminal.waitFor("the room", (screen) => !screen.includes("Drawing a room"));

  terminal.keys("b");
  await terminal.shows(/Making a ball/);
  terminal.mouse([0, 40, 10, "M"], [32, 41, 10, "M"], [32, 42, 10, "M"], [0, 42, 10, "m"]);
  await terminal.waitFor("the ball", (screen) => !screen.includes("Making a ball"));
  terminal.keys("a");
  await terminal.shows(/Running[^]*Speed [1-9]/);
  const dropped = await terminal.reads("x");
  terminal.mouse(...click(48, 9));
  await terminal.waitFor("the ball to move over", async () => (await terminal.reads("x")) > dropped);
  terminal.keys("s");
  await terminal.shows(/Stopped|Paused/);

  terminal.keys("q");
  await terminal.shows(/edited[^]*The room is not saved/);
  terminal.keys("w");
  const saved = await until("the saved scene", () =>
    readdirSync(terminal.folder).find((name) => name.endsWith(".ini")),
  );
  const scene = readFileSync(terminal.path(saved), "utf8");
  const vertices = scene.match(/vertices = (.*)/)[1].split(",");
  const [a, b, c] = vertices.map((pair) => pair.trim().split(" ").map(Number));
  assert.equal(vertices.length, 4);
  assertNear(Math.hypot(b[0] - a[0], b[1] - a[1]) / Math.hypot(c[0] - b[0], c[1] - b[1]), 32 / (2 * 13), 0.02);
  assertNear(parseFloat(scene.match(/radius = (.*)/)[1]) / Math.abs(b[0] - a[0]), 2 / 32, 0.005);
  terminal.keys("q");
  assert.equal(await terminal.isRestored(), 0);
});

test("the picker, the settings and resizing", async (t) => {
  const terminal = new Terminal(t);
  await terminal.start("double");
  terminal.keys("o", "Down", "Enter");
  await terminal.shows(/^ sketch/);
  terminal.keys("e", "Down", "3", ".", "7", "Enter");
  await terminal.shows(/Gravity .* 3\.7 m/);
  terminal.keys("z");
  await terminal.shows(/Gravity .* 9\.81 m/);
  terminal.keys("C-y");
  await terminal.shows(/Gravity .* 3\.7 m/);
  for (const [columns, rows] of [
    [20, 5],
    [3, 2],
    [150, 45],
  ]) {
    terminal.resize(columns, rows);
    await terminal.shows(columns > 100 ? /^.{149}[│┃]$/mu : /^ \S/);
  }
  terminal.keys("Escape");
  terminal.resize(20, 5);
  await terminal.shows(/^ sketch +Running\n(.*\n){3}.* q quit\n$/);
});

test("ASCII without UTF-8, and no colour under NO_COLOR", async (t) => {
  const colour = /\[(\d+;)*[34][0-8][;m]/;
  for (const [variables, ascii, coloured] of [
    ["LC_ALL=C", true, true],
    ["NO_COLOR=1", false, false],
    ["LANG=xx_XX.UTF-8 TERM=unheard-of", false, true],
  ]) {
    const terminal = new Terminal(t);
    await terminal.start("cartpole --paused", variables);
    assert.equal(/^[ -~\n]*$/.test(terminal.screen()), ascii);
    assert.match(terminal.screen(), ascii ? /@/ : BRAILLE);
    assert.equal(colour.test(terminal.screen("-e")), coloured);
  }
});

test("the terminal is restored after Ctrl-Z, Ctrl-C and SIGTERM", async (t) => {
  const terminal = new Terminal(t);
  await terminal.start("double");
  assert.equal(terminal.modes(), "1110");
  terminal.keys("C-z");
  assert.equal(await terminal.isRestored(), 148);
  terminal.line("fg");
  await terminal.shows(/q quit/);
  assert.equal(terminal.modes(), "1110");
  terminal.keys("C-s", "Space");
  await terminal.shows(/Paused/);
  terminal.keys("C-c");
  assert.equal(await terminal.isRestored(), 130);

  await terminal.start("double --paused");
  process.kill(terminal.pid(), "SIGTERM");
  assert.equal(await terminal.isRestored(), 143);
});

test("it ends when its terminal closes, and says what to do without one", async (t) => {
  const terminal = new Terminal(t);
  terminal.line(`TERM=dumb "$PENDULA"`);
  await terminal.shows(/cannot move its cursor/);
  await terminal.start("double --paused");
  terminal.tmux("respawn-pane", "-k", "cat");
  const status = `/proc/${terminal.pid()}/status`;
  await until("the program to end", () => !existsSync(status) || /zombie/.test(execute("cat", [status]).stdout));
  refused("view", 2, /no terminal[^]*pendula run/);
});
