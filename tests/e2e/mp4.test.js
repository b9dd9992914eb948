// Which encoder an mp4 gets, from an ffmpeg that lacks some.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HEADLESS, attempt, scratch, succeed } from "./support.js";

/** Renders through the real ffmpeg, with encoders renamed as in `renamed`. Gives the codec and what was said. */
function film(renamed) {
  const cwd = scratch();
  const cases = Object.entries(renamed).map(([from, to]) => `${from}) word=${to} ;;`);
  const script = `#!/bin/sh
    for word; do shift; case $word in ${cases.join(" ")} esac; set -- "$@" "$word"; done
    exec ${succeed("which", ["ffmpeg"]).trim()} "$@"`;
  writeFileSync(join(cwd, "ffmpeg"), script, { mode: 0o755 });
  const env = { ...HEADLESS, PATH: `${cwd}:${process.env.PATH}` };
  const result = attempt("render --time 0.1 --size 64 -o a.mp4", { cwd, env });
  assert.equal(result.status, 0, result.stderr);
  const codec = succeed("ffprobe", ["-show_entries", "stream=codec_name", "-of", "csv=p=0", "a.mp4"], { cwd });
  return [codec.trim(), result.stderr];
}

test("either H.264 encoder serves", () => {
  assert.deepEqual(film({}), ["h264", ""]);
  assert.deepEqual(film({ libx264: "absent", libopenh264: "libx264" }), ["h264", ""]);
});

test("with neither, the film is still written, and what is missing is said", () => {
  const [codec, said] = film({ libx264: "absent", libopenh264: "absent" });
  assert.equal(codec, "mpeg4");
  assert.match(said, /^pendula: .*no H\.264 encoder \(libx264 or libopenh264\).*browsers do not play.*\n$/);
});
