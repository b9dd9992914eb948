// Headless Chromium and Firefox, and the page inside them.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import playwright from "playwright-core";
import { pendula, readPicture, scratch, succeed, until } from "./support.js";

const program = (variable, name) => process.env[variable] ?? succeed("which", [name]).trim();

export const launch = () =>
  playwright.chromium.launch({
    executablePath: program("CHROMIUM", "chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });

/** A stock Firefox, over WebDriver BiDi. Whether its pointer is a finger is fixed when it starts. */
async function launchFirefox(touch) {
  const downloads = scratch();
  const browser = await playwright._bidiFirefox.launch({
    executablePath: program("FIREFOX", "firefox-esr"),
    firefoxUserPrefs: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
      "browser.download.alwaysOpenPanel": false,
      "dom.events.testing.asyncClipboard": true,
      "dom.w3c_touch_events.enabled": Number(touch),
      "ui.primaryPointerCapabilities": touch ? 1 : 6, // coarse; or fine, with hover
    },
  });
  return Object.assign(browser, { downloads, isFirefox: true });
}

/** Runs `body(all, browser)` as a test in each browser, or in the one that BROWSERS names. */
export function inEachBrowser(title, body, { touch = false } = {}) {
  for (const name of (process.env.BROWSERS ?? "Chromium Firefox").split(" "))
    test(`${title}, in ${name}`, async (all) => {
      const browser = await { Chromium: launch, Firefox: launchFirefox }[name](touch);
      all.after(() => browser.close());
      await body(all, browser);
    });
}

/** Firefox has no way to set these for one page, and only the page's script asks about them. */
const imitateMedia = ({ colorScheme, reducedMotion }) => {
  const real = window.matchMedia.bind(window);
  const holds = [`(prefers-color-scheme: ${colorScheme})`, `(prefers-reduced-motion: ${reducedMotion})`];
  window.matchMedia = (query) => real(!query.includes("prefers") ? query : holds.includes(query) ? "all" : "not all");
};

/** Fingers land in turn, move together in straight lines, and lift in turn. Each path is [from, to]. */
async function touch(page, browser, paths) {
  const steps = [1, 2, 3, 4, 5, 6].map((step) => step / 6);
  const at = ([from, to = from], share) => ({
    x: Math.round(from[0] + share * (to[0] - from[0])),
    y: Math.round(from[1] + share * (to[1] - from[1])),
  });
  if (browser.isFirefox) {
    // Playwright has no call for this, so it goes to the BiDi session itself.
    const session = page._connection.toImpl(page).delegate._session;
    const inTurn = (finger, type) =>
      paths.map((_, turn) => (turn === finger ? { type, button: 0 } : { type: "pause" }));
    const actions = paths.map((path, finger) => ({
      type: "pointer",
      id: `finger ${finger}`,
      parameters: { pointerType: "touch" },
      actions: [
        { type: "pointerMove", ...at(path, 0) },
        ...inTurn(finger, "pointerDown"),
        ...steps.map((share) => ({ type: "pointerMove", ...at(path, share) })),
        ...inTurn(finger, "pointerUp"),
      ],
    }));
    return session.send("input.performActions", { context: session.sessionId, actions });
  }
  const session = await page.context().newCDPSession(page);
  const send = (type, touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const fingers = (share) => paths.map((path, id) => ({ id, ...at(path, share) }));
  for (let count = 1; count <= paths.length; count++) await send("touchStart", fingers(0).slice(0, count));
  for (const share of steps) await send("touchMove", fingers(share));
  for (const finger of fingers(1)) await send("touchEnd", [finger]);
}

/** Playwright does not hear of Firefox's downloads, so this waits for the file. */
async function takeDownload(folder) {
  const path = await until("a download", () => {
    const names = readdirSync(folder);
    const path = names.length === 1 && !names[0].endsWith(".part") && join(folder, names[0]);
    return path && statSync(path, { throwIfNoEntry: false })?.size && path;
  });
  const contents = readFileSync(path);
  rmSync(path);
  return contents;
}

/** Drops or pastes text, as a file if it has a name. */
export const bring = (page, type, text, name) =>
  page.evaluate(
    ([type, text, name]) => {
      const data = new DataTransfer();
      if (name) data.items.add(new File([text], name));
      else data.setData("text/plain", text);
      const event = new Event(type, { bubbles: true, cancelable: true });
      document.body.dispatchEvent(Object.assign(event, { dataTransfer: data, clipboardData: data }));
    },
    [type, text, name],
  );

/** Writes a page for a scene (a string to split at spaces, or an array), and gives its address. */
export function writePage(scene, cwd = scratch()) {
  pendula(["web", ...(Array.isArray(scene) ? scene : scene.split(" ")), "-o", "lab.html"], { cwd });
  return pathToFileURL(join(cwd, "lab.html")).href;
}

/** Opens an address. When the test `t` ends, the page must have logged no error and made no request. */
export async function openPage(t, browser, address, options = {}) {
  const wanted = { viewport: { width: 1200, height: 760 }, colorScheme: "dark", ...options };
  const context = await browser.newContext(
    browser.isFirefox
      ? { viewport: wanted.viewport, deviceScaleFactor: wanted.deviceScaleFactor }
      : { offline: true, permissions: ["clipboard-read", "clipboard-write"], ...wanted },
  );
  if (browser.isFirefox) await context.addInitScript(imitateMedia, wanted);
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (failure) => faults.push(failure.stack));
  context.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) faults.push(request.url());
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const started = () => page.locator("#readouts dt").first().waitFor();
  await page.goto(address);
  await started();

  const readout = async (label) =>
    parseFloat(await page.locator(`#readouts dt:text-is("${label}") + dd`).textContent());
  return Object.assign(page, {
    readout,
    started,
    touch: (...paths) => touch(page, browser, paths),
    notice: (words) => page.locator("#notice", { hasText: words }).waitFor(),
    field: (label) => page.getByLabel(`${label} value`, { exact: true }),
    fieldShows: (label, text) =>
      until(`${label} to be ${text}`, async () => (await page.field(label).inputValue()) === text),
    async enter(label, text) {
      await page.field(label).fill(text);
      await page.keyboard.press("Enter");
    },
    isNamed: (name) => until(`the title ${name}`, async () => (await page.title()) === `Pendula: ${name}`),
    button: (name) => page.getByRole("button", { name, exact: true }),
    mode: (name) => page.locator("#mode", { hasText: name }).waitFor(),
    readoutWhere: (label, condition) =>
      until(`${label} to pass ${condition}`, async () => condition(await readout(label))),
    async pick(scene) {
      await page.locator("#scenes").click();
      await page.locator(`#topics strong:text-is("${scene}")`).click();
    },
    /** Presses a download button, and gives the file's contents. */
    async download(name, button = `Download ${name}`) {
      if (browser.isFirefox)
        return page
          .button(button)
          .click()
          .then(() => takeDownload(browser.downloads));
      const [file] = await Promise.all([page.waitForEvent("download"), page.button(button).click()]);
      return readFileSync(await file.path());
    },
    async savedScene() {
      return String(await page.download("scene"));
    },
    async canvasPicture() {
      const path = join(scratch(), "canvas.png");
      writeFileSync(path, await page.download("PNG"));
      return readPicture(path);
    },
  });
}
