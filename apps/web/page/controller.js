// A JavaScript controller in its worker: one message at a time, with a limit on how long an answer may take.
import { embeddedText } from "./dom.js";

const PATIENCE = 2000; // ms

/** @typedef {{ u?: number, failure?: string, line?: number, printed?: string[] }} Reply */

export class Controller {
  /** Why the latest code was not taken up, while any before it goes on. */
  refusal = "";
  /** Why u is 0 until the next edit or reset. */
  failure = "";
  /** @type {number | undefined} of the refusal, or else of the failure */
  faultyLine;
  /** @type {string[]} */
  log = [];
  /** Whether a message is waiting for its answer. */
  busy = false;

  /** @type {string | undefined} the last that compiled */
  #code;
  /** @type {string | undefined} an edit that has had no answer yet */
  #edit;
  /** @type {boolean | undefined} whether the code has ever given a u; undefined until it has run */
  #gives;
  /** @type {Worker | undefined} */
  #worker;

  #fresh = false;
  #run = 0; // counts resets, so that an answer from before one is dropped
  /** @type {number | undefined} */
  #answer;

  /** @param {() => void} replied called whenever the worker has answered or been given up on */
  constructor(replied) {
    this.replied = replied;
  }

  /** Whether there is code that has compiled. */
  get loaded() {
    return this.#code !== undefined;
  }

  get compiling() {
    return this.#edit !== undefined;
  }

  /** Whether the code has run, and has never given a u. */
  get silent() {
    return this.#gives === false;
  }

  /** @param {string} code */
  load(code) {
    this.#edit = code;
    if (!this.busy) this.#compile();
  }

  /** Forgets all code, so that u is 0. */
  unload() {
    this.#code = this.#edit = undefined;
    this.refusal = "";
    this.reset();
  }

  reset() {
    this.#run++;
    this.#answer = undefined;
    this.#fresh = true;
    this.failure = "";
    this.log = [];
  }

  close() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /**
   * Gives u, or undefined until the worker has answered.
   * @param {Float64Array} question
   */
  decide(question) {
    const answer = this.#answer;
    this.#answer = undefined;
    if (this.failure) return new Error(this.failure);
    if (!this.loaded && !this.compiling) return 0;
    if (answer !== undefined || this.busy) return answer;
    if (!this.#worker) this.#compile();
    else this.#ask(question.slice());
    return undefined;
  }

  /** Sends the latest edit, or else the last good code to a new worker. */
  #compile() {
    const edit = this.#edit;
    const isNewWorker = !this.#worker;
    this.#send({ code: edit ?? this.#code }, Infinity, ({ failure, line }) => {
      if (failure !== undefined && isNewWorker) this.close(); // it does not know the last good code
      if (edit === undefined || (edit !== this.#edit && !this.compiling)) return; // no edit, or one since unloaded
      if (edit === this.#edit) this.#edit = undefined;
      [this.refusal, this.faultyLine] = [failure ?? "", line];
      if (failure === undefined) [this.#code, this.#gives, this.failure, this.log] = [edit, undefined, "", []];
    });
  }

  /** @param {Float64Array} question */
  #ask(question) {
    const run = this.#run;
    const [time, previous] = question;
    this.#send({ question, fresh: this.#fresh }, PATIENCE, ({ u, failure, line, printed = [] }) => {
      if (run !== this.#run) return;
      if (printed.length) this.log = [...this.log, ...printed].slice(-5);
      if (failure === undefined) {
        this.#gives ||= u !== undefined;
        this.#answer = Number(u ?? previous);
      } else {
        this.failure = `The controller stopped at t = ${time.toFixed(2)} s: ${failure}`;
        if (!this.refusal) this.faultyLine = line;
      }
    });
    this.#fresh = false;
  }

  /**
   * @param {object} message
   * @param {number} patience ms
   * @param {(reply: Reply) => void} take
   */
  #send(message, patience, take) {
    this.#worker ??= startWorker();
    this.busy = true;
    let timer = 0;
    const finish = (/** @type {Reply} */ reply) => {
      clearTimeout(timer);
      this.busy = false;
      take(reply);
      if (this.compiling) this.#compile();
      this.replied();
    };
    const giveUp = () => {
      this.close();
      finish({ failure: `it gave no answer in ${patience / 1000} s. Is there an endless loop?` });
    };
    // In two parts, so that an answer that came while the page itself was held up is seen first.
    if (patience < Infinity) timer = setTimeout(() => (timer = setTimeout(giveUp, 100)), patience);
    this.#worker.onmessage = ({ data }) => this.busy && finish(data ?? {});
    this.#worker.postMessage(message);
  }
}

/** @type {string | undefined} */
let workerAddress;

function startWorker() {
  workerAddress ??= URL.createObjectURL(new Blob([embeddedText("worker")], { type: "text/javascript" }));
  return new Worker(workerAddress);
}
