// The lint's check that includes and calls go one way, on small trees that break each rule.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT, execute, scratch } from "./support.js";

const include = (path) => `#include "${path}"\n`;

const SOUND = {
  "src/base/text.h": "",
  "src/system/system.h": include("base/text.h"),
  "src/systems/ball/room.h": include("system/system.h"),
  "src/systems/ball/room.c": include("room.h"),
  "src/systems/list.c": include("systems/ball/room.h"),
  "src/lab/lab.h": "void lab_tick(void);\n",
  "src/lab/lab.c": "void lab_tick(void) {\n    draw_room();\n}\n",
  "src/lab/systems/ball/editor.h": include("systems/ball/room.h"),
  "src/lab/systems/ball/editor.c": "/* Not lab_tick(). */\nvoid draw_room(void) {\n    all->lab_tick();\n}\n",
  "apps/host/host.h": include("lab/lab.h"),
};

function check(changes) {
  const root = scratch();
  for (const [path, text] of Object.entries({ ...SOUND, ...changes })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const { status, stdout } = execute(join(ROOT, "scripts/check_layers.py"), [root]);
  assert.equal(status, stdout ? 1 : 0);
  return stdout;
}

test("a sound tree passes", () => assert.equal(check({}), ""));

test("each include of a later layer is named, and so is a folder with no layer", () => {
  assert.equal(
    check({ "src/base/text.c": "\n" + include("../system/system.h") + include("host/host.h"), "src/misc/a.c": "" }),
    "src/base/text.c:2: includes src/system/system.h, of a later layer\n" +
      "src/base/text.c:3: includes apps/host/host.h, of a later layer\n" +
      "src/misc/a.c: its folder is not one of the layers\n",
  );
});

test("a system's headers are its own", () => {
  for (const file of [
    "src/sim/a.c",
    "src/systems/chain/a.c",
    "src/lab/core/a.h",
    "src/lab/systems/chain/a.c",
    "apps/cli/a.c",
  ])
    assert.equal(
      check({ [file]: include("systems/ball/room.h") }),
      `${file}:1: includes src/systems/ball/room.h, which is the ball's own\n`,
    );
  assert.match(check({ "src/lab/draw.c": include("lab/systems/ball/editor.h") }), /draw.c:1: .* the ball's own/);
});

test("the lab has no cycle of calls, of tables or of includes", () => {
  const editor = "src/lab/systems/ball/editor.c";
  assert.match(check({ [editor]: "void draw_room(void) {\n    lab_tick();\n}\n" }), /cycle: .*editor.c -> lab.c/);
  assert.match(
    check({
      [editor]: "const action ROWS[] = {lab_tick};\n",
      "src/lab/lab.c": "void lab_tick(void) {\n    use(ROWS);\n}\n",
    }),
    /cycle: .*editor.c -> lab.c/,
  );
  assert.match(check({ "src/lab/a.h": include("lab/b.h"), "src/lab/b.h": include("lab/a.h") }), /cycle: .*a.h -> b.h/);
});
