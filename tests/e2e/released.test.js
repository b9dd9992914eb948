// What users stored with earlier releases must open whole, and run as it did.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, assertNear, columns, pendula } from "./support.js";
import { PINNED } from "./trajectories.js";

const cwd = join(ROOT, "tests/fixtures/v1");
const stored = (name) => readFileSync(join(cwd, name), "utf8");

function assertRuns(words, expected) {
  const got = columns(pendula(["run", ...words], { cwd }));
  for (const [name, values] of Object.entries(columns(stored(expected))))
    values.forEach((value, row) => assertNear(got[name][row], value, 1e-9));
}

test("a scene of format 1 keeps every value, and its controller gives the same run", () => {
  const entries = (text) => text.split("\n").map((line) => line.replace(/ +# .*/, ""));
  const shown = entries(pendula("show scene.ini", { cwd }));
  for (const entry of entries(stored("scene.ini")))
    assert.ok(entry.startsWith("format") || shown.includes(entry), entry);
  assertRuns(["scene.ini", "--trust", "--time", "0.5", "--every", "0.25"], "scene.csv");
});

for (const [format, file] of [
  [1, "link.txt"],
  [2, "../v2/link.txt"],
])
  test(`a link of format ${format} keeps every value and gives the same run`, () => {
    const link = stored(file).trim();
    const shown = pendula(["show", link, "--link"]).trim().split("&");
    for (const field of link.split("&").slice(1))
      assert.ok(/^(name|draft)=/.test(field) || shown.includes(field), field);
    assertRuns([link, "--time", "2", "--every", "1"], "link.csv");
  });

test("the bits are those of earlier releases", () => {
  const digest = ({ words }) => `${createHash("sha256").update(pendula(words)).digest("hex")}  ${words}\n`;
  for (const [name, runs] of Object.entries(PINNED)) assert.equal(runs.map(digest).join(""), stored(name));
});
