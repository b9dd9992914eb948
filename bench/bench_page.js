// The page's explorer, from the click on its button to the last pixel, against `map --draft` of as many pixels. Both
// take every core, so this is wall time. It also times one trajectory in each.
import { availableParallelism } from "node:os";
import { launch, openPage, writePage } from "../tests/e2e/browser.js";
import { pendula, scratch } from "../tests/e2e/support.js";

const ROUNDS = 3;
const browser = await launch();
const closers = [];

/** @param {() => Promise<unknown> | unknown} work gives the seconds that it took */
async function timed(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** Notes the side of the explorer's picture, and when its line of status last showed a percentage. */
function watchCanvas() {
  const { fillText, drawImage } = CanvasRenderingContext2D.prototype;
  const seen = (window.seen = { busy: 0, done: 0, side: 0 });
  CanvasRenderingContext2D.prototype.fillText = function (words, ...rest) {
    if (/zoom .*\d%$/.test(words)) seen.busy ||= performance.now();
    else if (/zoom /.test(words) && seen.busy) seen.done ||= performance.now();
    return fillText.call(this, words, ...rest);
  };
  CanvasRenderingContext2D.prototype.drawImage = function (image, ...rest) {
    if (image.width === image.height) seen.side = image.width;
    return drawImage.call(this, image, ...rest);
  };
}

const best = { explorer: Infinity, map: Infinity, page: Infinity, run: Infinity };
const keep = (name, seconds) => (best[name] = Math.min(best[name], seconds));
let side = 0;
for (let round = 0; round < ROUNDS; round++) {
  const page = await openPage({ after: (close) => closers.push(close) }, browser, writePage("double"), {
    reducedMotion: "reduce",
  });
  await page.evaluate(watchCanvas);
  await page.button("Explorer").click();
  await page.waitForFunction(() => window.seen.done, undefined, { polling: 200 });
  const seen = await page.evaluate(() => window.seen);
  side = seen.side;
  keep("explorer", (seen.done - seen.busy) / 1000);
  keep("page", await timed(() => page.evaluate(() => window.pendula.run("double", { time: 20000, every: 20000 }))));
  await closers.pop()();
  // Off centre by a hair, so that the map cannot take half its pixels from a mirror image, as the explorer does not.
  const axes = "--x chain.angle.1=-179.99deg:180deg --y chain.angle.2=-180deg:180deg";
  keep("map", await timed(() => pendula(`map double --draft ${axes} --size ${side} -o map.npy`, { cwd: scratch() })));
  keep("run", await timed(() => pendula("run double --time 20000 --every 20000")));
}
await browser.close();

const row = (work, page, native) =>
  console.log(`| ${work} | ${page.toFixed(2)} s | ${native.toFixed(2)} s | ${(page / native).toFixed(1)} |`);
console.log("\n## The page, in Chromium\n\n| Work | Page | Native | Ratio |\n|---|---|---|---|");
row(`The explorer, ${side} pixels square, on ${availableParallelism()} cores`, best.explorer, best.map);
row("`double` for 20,000 s", best.page, best.run);
