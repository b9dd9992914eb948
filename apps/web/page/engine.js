// The WebAssembly engine, and its lab as an object. The layouts here follow src/lab/lab.h.
import { embeddedBytes } from "./dom.js";

/** Values of pnd_status. */
export const STATUS = { ok: 0, lawFailed: 103, busy: 107 };
/** Values of lab_action_id. */
export const ACTION = {
  pause: 1,
  reset: 2,
  scenes: 3,
  settings: 4,
  help: 5,
  save: 6,
  screenshot: 7,
  undo: 9,
  redo: 10,
  revert: 11,
};
const LONGEST_FIELD = 24; // characters, which fit across the narrowest phone
export const SEVERITY = { info: 0, warning: 1, error: 2 };

/**
 * What the engine's script law talks to.
 * @typedef {object} Channel
 * @property {(question: Float64Array) => number | Error | undefined} decide gives undefined until it has an answer
 * @property {() => void} reset
 */

export class Engine {
  /** @type {Map<number, Channel>} by number; the lab's is 0 */
  channels = new Map();
  /** @type {Record<string, (...values: number[]) => number>} */
  call = {};
  memory = new WebAssembly.Memory({ initial: 0 });
  /** @type {(fraction: number) => void} told how much of a fit is done */
  progress = () => {};
  #decoder = new TextDecoder();
  #encoder = new TextEncoder();

  /** @param {Uint8Array<ArrayBuffer>} bytes compressed; a worker, which has no document, is sent them */
  static async load(bytes = embeddedBytes("engine")) {
    const engine = new Engine();
    const packed = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
    const { instance } = await WebAssembly.instantiate(await new Response(packed).arrayBuffer(), {
      page: {
        clock_seconds: () => performance.now() / 1000,
        fit_progress: (/** @type {number} */ fraction) => engine.progress(fraction),
        script_decide: engine.#decide,
        script_reset: (/** @type {number} */ channel) => engine.channels.get(channel)?.reset(),
      },
      // The C library names a few system calls for files, which the engine never opens. 8 is "no such descriptor".
      wasi_snapshot_preview1: new Proxy(
        {},
        { get: (_, name) => (name === "clock_time_get" ? engine.#clock : () => 8) },
      ),
    });
    engine.call = /** @type {Engine["call"]} */ (instance.exports);
    engine.memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
    engine.call._initialize();
    return engine;
  }

  /** @type {(clock: number, precision: bigint, nanoseconds: number) => number} */
  #clock = (_clock, _precision, nanoseconds) => {
    new BigUint64Array(this.memory.buffer, nanoseconds, 1)[0] = BigInt(Math.round(performance.now() * 1e6));
    return 0;
  };

  /** @type {(channel: number, question: number, count: number, u: number, message: number, room: number) => number} */
  #decide = (channel, question, count, u, message, room) => {
    const { buffer } = this.memory;
    const answer = this.channels.get(channel)?.decide(new Float64Array(buffer, question, count));
    if (answer === undefined) return STATUS.busy;
    if (answer instanceof Error) {
      this.#encoder.encodeInto(answer.message, new Uint8Array(buffer, message, room - 1));
      return STATUS.lawFailed;
    }
    new Float64Array(buffer, u, 1)[0] = answer;
    return STATUS.ok;
  };

  /**
   * The four-byte fields at an address. Like any view, it is emptied when the engine's memory grows.
   * @param {number} address
   * @param {number} count
   */
  words(address, count) {
    return new Uint32Array(this.memory.buffer, address >>> 0, count);
  }

  /**
   * @param {number} address
   * @param {number} count
   */
  floats(address, count) {
    return new Float32Array(this.memory.buffer, address >>> 0, count);
  }

  /** @param {number} address of a C string */
  string(address) {
    const bytes = new Uint8Array(this.memory.buffer, address >>> 0);
    return this.#decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /**
   * Calls the engine, lending it a copy of each string or array of bytes.
   * @param {string} name
   * @param {(number | string | Uint8Array)[]} values
   */
  invoke(name, ...values) {
    const passed = values.map((value) => {
      if (typeof value === "number") return value;
      const bytes = typeof value === "string" ? this.#encoder.encode(`${value}\0`) : value;
      const address = this.call.malloc(bytes.length || 1) >>> 0;
      if (!address) throw new Error("out of memory");
      new Uint8Array(this.memory.buffer).set(bytes, address);
      return address;
    });
    const result = this.call[name](...passed);
    passed.forEach((address, i) => typeof values[i] !== "number" && this.call.free(address));
    return result;
  }

  /** The bytes of this engine's share of the explorer's work. */
  share() {
    return new Uint8Array(this.memory.buffer, this.call.page_share() >>> 0, this.call.page_share_size());
  }

  failure() {
    return new Error(this.string(this.call.page_failure_text()));
  }

  builtinScenes() {
    return Array.from({ length: this.call.builtin_scene_count() }, (_, index) => {
      const [name, summary, topic] = this.words(this.call.builtin_scene_at(index), 3);
      return { name: this.string(name), summary: this.string(summary), topic: this.string(topic) };
    });
  }

  /**
   * The named colours of a theme, as 0xRRGGBBAA.
   * @param {number} id
   * @returns {[string, number][]}
   */
  themeColours(id) {
    const names = ["background", "panel", "text", "muted", "grid", "border", "accent", "good", "warning", "error"];
    const colours = this.words(this.call.theme_get(id) + 4, names.length);
    return names.map((name, i) => [name, colours[i]]);
  }
}

export class Lab {
  /** How many scenes have been opened. */
  openings = 0;
  #address = 0;
  #scratch;

  /**
   * @param {Engine} engine
   * @param {() => void} changed called after anything that may have changed the lab
   */
  constructor(engine, changed) {
    this.engine = engine;
    this.changed = changed;
    this.#scratch = engine.call.malloc(32);
  }

  /**
   * Throws, changing nothing, if the link is bad.
   * @param {string} link
   * @param {string} name
   */
  open(link, name) {
    const opened = this.engine.invoke("page_open", this.#address, link, name);
    if (!opened) throw this.engine.failure();
    this.#address = opened;
    this.#opened();
  }

  /**
   * The same, for whatever a user may bring: a link, a scene file or a room file.
   * @param {string | Uint8Array} contents
   * @param {string} name of the file, or ""
   */
  openText(contents, name) {
    const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
    if (this.engine.invoke("page_open_text", this.#address, bytes, bytes.length, name) !== STATUS.ok)
      throw this.engine.failure();
    this.#opened();
  }

  /** @param {number} index */
  openBuiltin(index) {
    this.ask("lab_open_builtin", index, 0);
    this.#opened();
  }

  openStarter() {
    this.ask("lab_open_starter", 0);
    this.#opened();
  }

  #opened() {
    this.openings++;
    if (matchMedia("(prefers-reduced-motion: reduce)").matches && !this.status().paused)
      this.ask("lab_act", ACTION.pause);
    this.changed();
  }

  /** Opens a built-in scene in a lab that has none yet. @param {number} index */
  openForPicture(index) {
    this.#address = this.engine.call.page_open_picture(index);
    if (!this.#address) throw this.engine.failure();
  }

  get name() {
    return this.read("lab_scene_name");
  }

  close() {
    this.ask("lab_free");
    this.engine.call.free(this.#scratch);
  }

  /**
   * Calls a function that takes the lab first.
   * @param {string} name
   * @param {(number | string)[]} values
   */
  ask(name, ...values) {
    return this.engine.invoke(name, this.#address, ...values);
  }

  /**
   * The same, for one that changes it.
   * @param {string} name
   * @param {(number | string)[]} values
   */
  tell(name, ...values) {
    const result = this.ask(name, ...values);
    this.changed();
    return result;
  }

  /**
   * The same, for one that gives text.
   * @param {string} name
   * @param {(number | string)[]} values
   */
  read(name, ...values) {
    return this.engine.string(this.ask(name, ...values));
  }

  /**
   * Gives the address of the shapes.
   * @param {number} width CSS pixels
   * @param {number} height
   * @param {number} ratio device pixels to one of those
   * @param {boolean} forFilm
   * @param {number} textSize CSS pixels; 0 chooses by the area
   */
  draw(width, height, ratio, forFilm, textSize = 0) {
    this.engine.floats(this.#scratch, 4).set([width, height, ratio, textSize]);
    this.engine.words(this.#scratch, 5)[4] = forFilm ? 2 : 0;
    return this.ask("lab_draw", this.#scratch);
  }

  /**
   * @template T
   * @param {string} name
   * @param {number} size of an item, in words
   * @param {(fields: Uint32Array, strings: (index: number) => string) => T} convert
   */
  #list(name, size, convert) {
    const first = this.ask(name, this.#scratch);
    return Array.from({ length: this.engine.words(this.#scratch, 1)[0] }, (_, i) => {
      const fields = this.engine.words(first + 4 * size * i, size);
      return convert(fields, (index) => this.engine.string(fields[index]));
    });
  }

  readouts() {
    return this.#list("lab_readouts", 3, ([, , flags], string) => ({
      label: string(0),
      text: string(1),
      place: flags & 4 ? "phrase" : flags & 1 ? "beside" : "",
    }));
  }

  /** @param {"lab_hints" | "lab_help"} name */
  pairs(name) {
    return this.#list(name, 2, (_, string) => ({ label: string(0), text: string(1) }));
  }

  actions() {
    return this.#list("lab_actions", 6, ([id, flags], string) => ({
      id,
      active: Boolean(flags & 2),
      disabled: Boolean(flags & 8),
      request: Boolean(flags & 4),
      group: string(2),
      label: string(3),
      key: string(4),
      help: string(5),
    }));
  }

  settings() {
    return this.#list("lab_settings", 12, (fields, string) => ({
      kind: ["slider", "choice", "field"][fields[0]],
      group: string(1),
      label: string(2),
      key: string(3),
      unit: string(4),
      help: string(5),
      text: this.read("lab_setting_text", fields.byteOffset, LONGEST_FIELD),
      position: this.engine.floats(fields.byteOffset, 8)[7],
      choice: fields[8] | 0,
      choices: Array.from(this.engine.words(fields[10], fields[9]), (address) => this.engine.string(address)),
    }));
  }

  status() {
    const [mode, notice, severity, cursor, paused, theme] = this.engine.words(this.ask("lab_state"), 6);
    return { mode: this.engine.string(mode), notice: this.engine.string(notice), severity, cursor, paused, theme };
  }
}
