// The fit's worker, made from the page's own bytes. It does one job at a time, and a new job ends the one before.
import { embeddedBytes, embeddedText } from "./dom.js";

export class FitJobs {
  #address = URL.createObjectURL(new Blob([embeddedText("fit-worker")], { type: "text/javascript" }));
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((result: undefined) => void) | undefined} settles the job in hand */
  #abandon;

  /**
   * Gives the result, or undefined if the job is cancelled.
   * @template T
   * @param {"fit_describe" | "fit_solve"} job
   * @param {object} request
   * @param {Uint8Array} bytes of the recording
   * @param {(fraction: number) => void} progress
   * @returns {Promise<T | undefined>}
   */
  run(job, request, bytes, progress = () => {}) {
    this.cancel();
    const engine = this.#worker ? undefined : embeddedBytes("engine");
    const worker = (this.#worker ??= new Worker(this.#address));
    worker.postMessage({ engine, job, request, bytes });
    return new Promise((resolve, reject) => {
      const fail = (/** @type {string} */ reason) => {
        reject(new Error(reason));
        this.cancel(); // its engine may have stopped halfway
      };
      this.#abandon = resolve;
      worker.onerror = ({ message }) => fail(message ?? "the browser would not start a worker");
      worker.onmessage = ({ data }) => {
        if (worker !== this.#worker) return;
        if ("progress" in data) return progress(data.progress);
        if ("failure" in data) return fail(data.failure);
        this.#abandon = undefined;
        resolve(data.result);
      };
    });
  }

  cancel() {
    if (!this.#abandon) return;
    this.#worker?.terminate();
    this.#abandon(undefined);
    this.#worker = this.#abandon = undefined;
  }
}
