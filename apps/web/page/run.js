// pendula.run: the rows of a scene as the command line prints them.
import { Controller } from "./controller.js";
import { STATUS } from "./engine.js";
/** @import { Engine } from "./engine.js" */

const MOST_CHARACTERS = 2 ** 28;
const SLICE = 30; // ms of work before the page gets a turn

/**
 * Splits at spaces as a shell would, except that a word with no "=" goes on with the value before it.
 * A single quote counts only at the start of a word or a value, since in a formula it is a prime.
 * @param {string} line
 */
function splitWords(line) {
  /** @type {string[]} */
  const words = [];
  for (const [quoted] of line.matchAll(/(?:"[^"]*"|(?<![^\s=])'[^']*'|\S)+/g)) {
    const word = quoted.replace(/"([^"]*)"|(?<![^=])'([^']*)'/g, "$1$2");
    if (!word.includes("=") && words.at(-1)?.includes("=")) words.push(`${words.pop()} ${word}`);
    else words.push(word);
  }
  return words;
}

/** Unlike a timer, a message is not slowed in a hidden tab. */
const nextTurn = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/**
 * @param {Engine} engine
 * @param {number} run
 * @param {() => Promise<unknown> | undefined} waiting gives a promise while the controller is being asked
 */
async function collect(engine, run, waiting) {
  let csv = "";
  for (let began = performance.now(); csv.length < MOST_CHARACTERS;) {
    const status = engine.call.run_next(run);
    if (status !== STATUS.ok && status !== STATUS.busy) throw engine.failure();
    csv += engine.string(engine.call.run_text());
    if (status === STATUS.ok) return csv;
    const pause = waiting() ?? (performance.now() - began > SLICE ? nextTurn() : undefined);
    if (pause) began = await pause.then(() => performance.now());
  }
  throw new Error(`the rows come to more than the limit of ${MOST_CHARACTERS / 2 ** 20} MiB`);
}

let lastChannel = 0;

/**
 * @typedef {object} RunOptions
 * @property {number | string} [time] s
 * @property {number | string} [every] s between rows
 * @property {number | string} [skip] s before the first row
 * @property {string | string[]} [select] the columns, in order
 * @property {boolean} [impacts] for a ball: a row an impact
 * @property {boolean} [trust] runs a script that came in a link
 */

/**
 * @param {Engine} engine
 * @param {string | string[]} scene a scene's name or link, then key=value words
 * @param {RunOptions} options
 */
export async function runScene(engine, scene, options) {
  const { time = "", every = "", skip = "", select = "", impacts = false, trust = false, ...others } = options;
  for (const name of Object.keys(others))
    throw new Error(`there is no option ${name}; use time, every, skip, select or impacts`);
  const words = Array.isArray(scene) ? scene : splitWords(scene);
  const channel = ++lastChannel;
  const run = engine.invoke(
    "run_open",
    words.join("\0"),
    words.length,
    `${time}`,
    `${every}`,
    `${skip}`,
    `${select}`,
    Number(impacts),
    channel,
  );
  if (!run) throw engine.failure();
  let wake = () => {};
  const controller = new Controller(() => wake());
  const replied = () => new Promise((resolve) => (wake = () => resolve(0)));
  try {
    const script = engine.call.run_script(run);
    if (script) {
      if (!trust && !engine.call.run_script_is_typed(run))
        throw new Error("the link has a controller; read it, then pass the option trust: true");
      engine.channels.set(channel, controller);
      controller.load(engine.string(script));
      await replied();
      if (controller.refusal) throw new Error(`control.script: ${controller.refusal}`);
    }
    return await collect(engine, run, () => (controller.busy ? replied() : undefined));
  } finally {
    controller.close();
    engine.channels.delete(channel);
    engine.call.run_close(run);
  }
}
