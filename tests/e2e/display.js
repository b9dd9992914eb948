// A private X server, and the real window inside it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HEADLESS, PENDULA, execute, readPicture, scratch, succeed, until } from "./support.js";

/** Starts Xvfb, giving {env, stop()}. It also stops at exit. */
export async function startDisplay() {
  const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1800x1200x24", "-nolisten", "tcp", "-noreset"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  process.on("exit", () => server.kill());
  const [number] = await once(server.stdout, "data");
  server.stdout.unref();
  server.unref();
  const env = {
    ...HEADLESS,
    DISPLAY: `:${String(number).trim()}`,
    MESA_GL_VERSION_OVERRIDE: "3.3",
    ASAN_OPTIONS: "detect_leaks=0", // Mesa and fontconfig keep what they allocate
  };
  return { env, stop: () => server.kill() };
}

export function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** Waits for a process to spend half a second asleep. */
export const untilIdle = (pid) =>
  until("the process to idle", async () => {
    const before = cpuSeconds(pid);
    await sleep(500);
    return cpuSeconds(pid) === before;
  });

/** Waits for a process to do half a second's more work. */
export function untilBusy(pid) {
  const before = cpuSeconds(pid);
  return until("the process to work", () => cpuSeconds(pid) > before + 0.5);
}

/** Opens `pendula view` with these arguments in a new folder. It is ended with the test `t`. */
export async function openWindow(t, env, args, cwd = scratch()) {
  const child = spawn(PENDULA, ["view", ...args.split(" ")], { env, cwd, stdio: ["ignore", "ignore", "inherit"] });
  const ended = once(child, "exit");
  t.after(() => (child.kill("SIGKILL"), ended));
  const search = ["search", "--all", "--pid", String(child.pid), "--name", "Pendula - "];
  const id = await until("the window", () => execute("xdotool", search, { env }).stdout.trim());
  const xdo = (...words) => succeed("xdotool", words.map(String), { env });
  xdo("windowfocus", "--sync", id);
  const move = (x, y) => xdo("mousemove", "--window", id, Math.round(x), Math.round(y));
  const files = (ending) =>
    readdirSync(cwd).filter((name) => /-\d+\./.test(name) && name.endsWith(ending) && name[0] !== ".");

  const window = {
    pid: child.pid,
    cwd,
    ended,
    move,
    keys: (...names) => xdo("key", ...names),
    type: (words) => xdo("type", words),
    resize: (width, height) => xdo("windowsize", id, width, height),
    minimise: () => xdo("windowminimize", "--sync", id),
    restore: () => xdo("windowactivate", "--sync", id),
    click(x, y, button = 1) {
      move(x, y);
      xdo("click", button);
    },
    drag(from, to) {
      move(...from);
      xdo("mousedown", 1);
      move((from[0] + to[0]) / 2, (from[1] + to[1]) / 2);
      move(...to);
      xdo("mouseup", 1);
    },
    /** Waits for the title, which names the scene and the mode. */
    titled(pattern) {
      const title = () => xdo("getwindowname", id).trim();
      return until(
        () => `a title like ${pattern}, not '${title()}'`,
        () => pattern.test(title()),
      );
    },
    look() {
      const path = join(cwd, "screen.ppm");
      succeed("import", ["-silent", "-window", id, path], { env });
      return readPicture(path);
    },
    /** Waits for a screen that passes `condition`, and gives it. */
    shows: (what, condition) =>
      until(what, () => {
        const screen = window.look();
        return condition(screen) && screen;
      }),
    /** Presses a key that saves a file, and gives the file's path. */
    async saved(key, ending) {
      for (const name of files(ending)) rmSync(join(cwd, name));
      window.keys(key);
      return join(cwd, await until(`a saved ${ending}`, () => files(ending)[0]));
    },
    /** Saves the scene, and gives a function from a key's last word to its value. */
    async scene() {
      const text = readFileSync(await window.saved("w", ".ini"), "utf8");
      return (name) => (text.match(RegExp(`^${name} = ([^#\n]*)`, "m")) ?? assert.fail(`no ${name}`))[1].trim();
    },
  };
  return window;
}
