// Fills in the explorer's picture on a worker for each core. If they fail, the lab does it between frames.
import { embeddedBytes, embeddedText } from "./dom.js";
/** @import { Lab } from "./engine.js" */

const MOST_WORKERS = 16;
const SHARES_EACH = 3; // in hand at once, so that a worker need not wait while the page draws

export class ExplorerWorkers {
  /** @type {{ worker: Worker, shares: number }[]} made when first needed */
  #team = [];
  #failed = false;
  #scene = { epoch: NaN, text: "" };

  /**
   * @param {Lab} lab
   * @param {() => void} painted
   */
  constructor(lab, painted) {
    this.lab = lab;
    this.painted = painted;
    lab.ask("lab_lend_explorer", 1);
  }

  /** Gives every worker its fill, while there is work. */
  deal() {
    const { lab } = this;
    while (!this.#failed && (this.#team.length === 0 || this.#team.some(({ shares }) => shares < SHARES_EACH))) {
      if (!lab.ask("lab_explorer_share", lab.engine.call.page_share())) return;
      try {
        if (this.#team.length === 0) this.#start();
      } catch {
        return this.#giveUp();
      }
      const share = lab.engine.share().slice();
      const [epoch] = new Uint32Array(share.buffer, 0, 1);
      if (this.#scene.epoch !== epoch) this.#scene = { epoch, text: lab.read("page_scene") };
      const idlest = this.#team.reduce((best, each) => (each.shares < best.shares ? each : best));
      idlest.shares++;
      idlest.worker.postMessage({ scene: this.#scene.text, share }, [share.buffer]);
    }
  }

  #start() {
    const address = URL.createObjectURL(new Blob([embeddedText("explorer-worker")], { type: "text/javascript" }));
    const engine = embeddedBytes("engine");
    for (let i = 0; i < Math.min(navigator.hardwareConcurrency || 1, MOST_WORKERS); i++) {
      const member = { worker: new Worker(address), shares: 0 };
      this.#team.push(member);
      member.worker.postMessage({ engine });
      member.worker.onerror = () => this.#giveUp();
      member.worker.onmessage = ({ data }) => {
        if (!data || this.#failed) return this.#giveUp();
        member.shares--;
        this.lab.engine.share().set(data);
        this.lab.ask("lab_explorer_take", this.lab.engine.call.page_share());
        this.deal();
        this.painted();
      };
    }
  }

  #giveUp() {
    if (this.#failed) return;
    this.#failed = true;
    for (const { worker } of this.#team) worker.terminate();
    this.lab.ask("lab_lend_explorer", 0);
    this.painted();
  }
}
