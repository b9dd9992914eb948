// Headless Chromium, and the page inside it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { pendula, readPicture, scratch, succeed, until } from "./support.js";

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? succeed("which", ["chromium"]).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });

/** Writes a page for a scene (a string to split at spaces, or an array), and gives its address. */
export function writePage(scene, cwd = scratch()) {
  pendula(["web", ...(Array.isArray(scene) ? scene : scene.split(" ")), "-o", "lab.html"], { cwd });
  return pathToFileURL(join(cwd, "lab.html")).href;
}

/** Opens an address offline. When the test `t` ends, the page must have logged no error and made no request. */
export async function openPage(t, browser, address, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1200, height: 760 },
    colorScheme: "dark",
    offline: true,
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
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
  await page.goto(address);
  await page.locator("#readouts dt").first().waitFor();

  const readout = async (label) =>
    parseFloat(await page.locator(`#readouts dt:text-is("${label}") + dd`).textContent());
  return Object.assign(page, {
    readout,
    button: (name) => page.getByRole("button", { name, exact: true }),
    mode: (name) => page.locator("#mode", { hasText: name }).waitFor(),
    readoutWhere: (label, condition) =>
      until(`${label} to pass ${condition}`, async () => condition(await readout(label))),
    async pick(scene) {
      await page.locator("#scenes").click();
      await page.locator(`#topics strong:text-is("${scene}")`).click();
    },
    /** Presses a download button, and gives the file's contents. */
    async download(name) {
      const [file] = await Promise.all([page.waitForEvent("download"), page.button(`Download ${name}`).click()]);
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
