// Taking things out of the page: a link, the scene, its rows and a picture.
import { LONGEST_LINK } from "./address.js";
import { byId, pngOf, reasonOf, saveFile } from "./dom.js";
import { SEVERITY } from "./engine.js";
import { runScene } from "./run.js";
/** @import { Address } from "./address.js" */
/** @import { Lab } from "./engine.js" */
/** @import { Stage } from "./stage.js" */
/** @import { ControllerBox } from "./box.js" */

const MOST_NUMBERS = 2e6; // in a downloaded CSV, whose rows are thinned to suit

export class Share {
  /**
   * @param {Lab} lab
   * @param {Stage} stage
   * @param {ControllerBox} box
   * @param {Address} address
   */
  constructor(lab, stage, box, address) {
    this.address = address;
    this.lab = lab;
    this.stage = stage;
    this.box = box;
    const jobs = {
      "copy-link": () => this.copyLink(),
      "save-scene": () => this.saveScene(),
      "save-csv": () => this.saveRows(),
      "save-png": () => this.savePicture(),
    };
    for (const [id, job] of Object.entries(jobs)) {
      const button = byId(id, HTMLButtonElement);
      button.onclick = async () => {
        button.ariaBusy = "true";
        await Promise.resolve()
          .then(job)
          .catch((failure) => lab.tell("lab_notify", SEVERITY.error, reasonOf(failure)));
        button.ariaBusy = null;
      };
    }
  }

  /**
   * @param {string} ending
   * @param {Blob} contents
   */
  #download(ending, contents) {
    saveFile(`${this.lab.name.split(".")[0] || "pendula"}.${ending}`, contents);
  }

  async copyLink() {
    const { lab } = this;
    if (!lab.tell("lab_finish_edit")) return;
    const fragment = lab.read("lab_link");
    if (fragment.length > LONGEST_LINK)
      throw new Error("Nothing was copied: this scene is too large for a link. Download the scene instead.");
    this.address.write(true);
    const copied = await navigator.clipboard?.writeText(location.href.split("#")[0] + fragment).then(
      () => true,
      () => false,
    );
    const advice = location.protocol === "file:" ? " On another machine, paste it into any Pendula page." : "";
    if (copied) lab.tell("lab_notify", SEVERITY.info, `Link copied.${advice}`);
    else lab.tell("lab_notify", SEVERITY.warning, "The browser would not copy the link. Take it from the address bar.");
  }

  saveScene() {
    const { lab } = this;
    if (!lab.tell("lab_finish_edit")) return;
    const contents = lab.read(lab.ask("lab_saves_text") ? "lab_text" : "page_scene");
    this.#download("ini", new Blob([contents], { type: "text/plain" }));
    if (lab.read("lab_text_problem"))
      lab.tell(
        "lab_notify",
        SEVERITY.warning,
        "Saved as typed. Only the page will open it until its mistake is mended.",
      );
  }

  /** The present scene from its start, for as long as it has run and at least ten seconds. */
  async saveRows() {
    const { lab } = this;
    if (!lab.tell("lab_finish_edit")) return;
    if (!this.box.trusted && lab.read("page_value", "control.law") === "script")
      throw new Error("The rows need this scene’s controller. Read it, then press “Run this controller”.");
    const time = Math.max(Math.ceil(lab.ask("lab_time")), 10);
    const [copies, links] = ["ensemble.count", "chain.links"].map((key) => Number(lab.read("page_value", key)));
    const finest = (time * copies * (4 * links + 6)) / MOST_NUMBERS;
    const every = Math.min(10 ** Math.max(Math.ceil(Math.log10(finest)), -2), time);
    lab.tell("lab_notify", SEVERITY.info, `Running ${time} s from the start…`);
    const csv = await runScene(lab.engine, [lab.read("lab_link")], {
      time,
      every: every.toPrecision(9),
      trust: this.box.trusted,
    });
    this.#download("csv", new Blob([csv], { type: "text/csv" }));
    lab.tell("lab_notify", SEVERITY.info, `Saved ${time} s from the start.`);
  }

  savePicture() {
    this.stage.draw(true);
    this.#download("png", pngOf(this.stage.canvas));
    this.lab.changed();
  }
}
