// The real window under a private Wayland compositor with no screen.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { untilBusy, untilIdle } from "./display.js";
import { HEADLESS, PENDULA, scratch, succeed, until } from "./support.js";

test("a hidden window idles, goes on when shown, and heeds a signal", async (t) => {
  const folder = scratch();
  const env = {
    ...HEADLESS,
    XDG_RUNTIME_DIR: folder,
    XDG_SESSION_TYPE: "wayland",
    SWAYSOCK: join(folder, "control"),
    WLR_BACKENDS: "headless",
    WLR_RENDERER: "pixman",
    ASAN_OPTIONS: "detect_leaks=0",
  };
  writeFileSync(join(folder, "config"), "xwayland disable\nswaybg_command -\noutput * mode 640x480\n");
  const compositor = spawn("sway", ["--unsupported-gpu", "--config", join(folder, "config")], { env, stdio: "ignore" });
  t.after(() => compositor.kill());
  await until("the compositor", () => readdirSync(folder).includes("control"));
  env.WAYLAND_DISPLAY = await until("its socket", () => readdirSync(folder).find((name) => /^wayland-\d+$/.test(name)));
  const sway = (...words) => succeed("swaymsg", words, { env });

  const window = spawn(PENDULA, ["view", "double", "--window"], { env, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => window.kill("SIGKILL"));
  let complaints = "";
  window.stderr.on("data", (words) => (complaints += words));
  await until("the window", () => sway("-t", "get_tree").includes("Pendula - "));
  sway("move", "scratchpad");
  await untilIdle(window.pid);
  sway("scratchpad", "show");
  await untilBusy(window.pid);
  sway("move", "scratchpad");
  await untilIdle(window.pid);
  window.kill("SIGTERM");
  assert.equal(await until("the end", () => window.signalCode), "SIGTERM");
  assert.doesNotMatch(complaints, /no decorations/);
});
