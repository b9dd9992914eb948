// The panel that fits a recording: open it, check the reading, give what was measured, and press Fit.
import { byId, make, reasonOf, saveFile, setText } from "./dom.js";
import { ACTION } from "./engine.js";
import { describeAnswer, sentence } from "./fit_answer.js";
import { FitFigure } from "./fit_figure.js";
import { FitJobs } from "./fit_jobs.js";
import { keepFit, keptFit } from "./fit_kept.js";
import { ReadingForm } from "./fit_reading.js";
import { ValuesForm } from "./fit_values.js";
/** @import { Lab } from "./engine.js" */
/** @import { Answer } from "./fit_answer.js" */
/** @import { KeptFit } from "./fit_kept.js" */
/** @import { Layout } from "./fit_reading.js" */
/** @import { FitKey } from "./fit_values.js" */
/** @import { Opener } from "./opener.js" */

/** @typedef {Layout & { problem?: string, keys?: FitKey[], model?: string }} Reading */

const LARGEST_RECORDING = 200; // MB
const WELCOME =
  "Drop a table from Tracker, Logger Pro, phyphox or a spreadsheet here, with the time and the bob's position, " +
  "angle or turning rate. It never leaves this device.";

/** @type {(text: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
const fitButton = (text, onclick, className = "") => make("button", { type: "button", onclick, className }, text);

/** @param {File} file */
async function recordingBytes(file) {
  if (file.type.startsWith("video/"))
    throw new Error("This is a film. Track the bob in a program such as Tracker, and open the table that it exports.");
  if (file.size > LARGEST_RECORDING * 1e6)
    throw new Error(`The page takes recordings of up to ${LARGEST_RECORDING} MB. Cut it, or use pendula fit.`);
  return new Uint8Array(await file.arrayBuffer());
}

export class FitPanel {
  #jobs = new FitJobs();
  #reading = new ReadingForm(() => this.#read());
  #values = new ValuesForm(() => this.#outdate());
  #figure;

  #name = "";
  #bytes = new Uint8Array();
  /** The lab's scene when the panel was opened, as a link. */
  #labScene = "";
  /** @type {Promise<boolean>} whether the latest reading went well */
  #wasRead = Promise.resolve(false);
  /** The lab's count of scenes, when the panel last looked. */
  #openings = 0;
  #step = "unread";
  #fitted = { link: "", file: "", seconds: 0 };

  #node = make("section", { id: "fit" });
  #picker = make("input", { type: "file", hidden: true, ariaLabel: "Recording" });
  #title = make("strong");
  #choose = fitButton("", () => this.#picker.click());
  #welcome = make("p", { className: "fit-welcome" }, WELCOME);
  #unread = make("p", { className: "fit-problem", role: "alert" });
  #model = make("select", { id: "fit-model", onchange: () => this.#changeModel() }, make("option"), make("option"));
  #modelRow = make(
    "div",
    { className: "fit-option" },
    make("label", { htmlFor: this.#model.id }, "Model"),
    this.#model,
  );
  #unfitted = make("p", { className: "fit-problem", role: "alert" });
  #go = make("button", { className: "marked" }, "Fit");
  #progress = make("progress", { ariaLabel: "Fitting" });
  #cancel = fitButton("Cancel", () => this.#jobs.cancel());
  #findings = make("div", { role: "status" });
  #knowledge = make("fieldset", {}, make("h3", {}, "Give what you know, tick what to find"), this.#values.node);
  #actions = make(
    "div",
    { className: "fit-actions" },
    this.#unfitted,
    make("div", {}, this.#go, this.#progress, this.#cancel),
  );
  #answer = make(
    "div",
    { id: "fit-answer" },
    make("p", { className: "fit-outdated" }, "This is from before your change. Press Fit again."),
    make(
      "div",
      { className: "buttons" },
      fitButton("Save figure", () => this.#save("png", this.#figure.picture())),
      fitButton("Save scene", () => this.#save("ini", new Blob([this.#fitted.file], { type: "text/plain" }))),
    ),
    this.#findings,
  );

  /**
   * @param {Lab} lab
   * @param {Opener} opener
   */
  constructor(lab, opener) {
    this.lab = lab;
    opener.onRecording = (file) => this.open(file);
    opener.expectsRecording = ({ name }) => this.isOpen && /\.(?!ini$)[^.]*$/i.test(name);
    this.#figure = new FitFigure(lab);
    const form = make(
      "form",
      { id: "fit-form" },
      make(
        "div",
        { className: "fit-line" },
        make("h2", {}, "Fit a recording"),
        fitButton("Close", () => this.close()),
      ),
      make("div", { className: "fit-line" }, this.#title, this.#choose, this.#picker),
      this.#welcome,
      this.#unread,
      this.#reading.run,
      this.#reading.account,
      this.#reading.corrections,
      this.#modelRow,
      this.#knowledge,
      this.#actions,
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#fit();
    };
    this.#picker.onchange = () => {
      for (const file of this.#picker.files ?? []) this.open(file);
      this.#picker.value = "";
    };
    this.#node.append(form, this.#answer, this.#figure.node);
    byId("show-fit", HTMLButtonElement).onclick = () => this.show();
    const kept = keptFit();
    this.#forget("");
    if (kept) this.#resume(kept);
  }

  /** Each reading makes the controls that the next answers go in. @param {KeptFit} kept */
  async #resume({ request, bytes, model }) {
    this.#forget(request.name);
    this.show();
    this.#bytes = bytes;
    if (request.scene)
      [this.#labScene, this.#model.options[1].text, this.#model.selectedIndex] = [request.scene, model, 1];
    for (const fill of [() => this.#reading.fill(request.options), () => this.#values.fill(request)]) {
      this.#read();
      await this.#wasRead;
      if (this.#bytes !== bytes) return;
      fill();
    }
    this.#keep();
  }

  #keep() {
    keepFit({ request: this.#request(), bytes: this.#bytes, model: this.#model.options[1].text });
  }

  get isOpen() {
    return this.#node.isConnected;
  }

  get hidesLab() {
    return this.isOpen && this.#step !== "fitted";
  }

  show() {
    if (this.isOpen) return;
    document.body.append(this.#node);
    document.body.classList.add("fitting");
    this.#openings = this.lab.openings;
    this.#labScene = this.lab.read("lab_link");
    this.#model.options[1].text = `the lab's scene, ${this.lab.name || "custom"}`;
    if (this.#step === "fitted") this.#showGhost();
    if (this.#model.selectedIndex) this.#read();
    this.#keep();
  }

  close() {
    this.#jobs.cancel();
    keepFit();
    this.#node.remove();
    document.body.classList.remove("fitting");
  }

  /** Call it each frame. It makes way for any other scene that the lab has opened, and repeats the recording. */
  follow() {
    const { lab } = this;
    if (!this.isOpen) return;
    if (lab.openings !== this.#openings) this.close();
    else if (this.#step === "fitted" && lab.ask("lab_time") > this.#fitted.seconds) lab.tell("lab_act", ACTION.reset);
  }

  /** @param {File} file */
  async open(file) {
    const name = file.name || "pasted";
    this.#forget(name);
    this.show();
    try {
      const bytes = await recordingBytes(file);
      if (this.#name !== name) return;
      this.#bytes = bytes;
      this.#read();
    } catch (failure) {
      setText(this.#unread, reasonOf(failure));
    }
  }

  /** Nothing is carried over to another recording, where an old length would give a wrong g. @param {string} name */
  #forget(name) {
    this.#jobs.cancel();
    this.#name = name;
    this.#bytes = new Uint8Array();
    this.#model.selectedIndex = 0;
    this.#reading.clear();
    this.#values.clear();
    setText(this.#title, name);
    setText(this.#choose, name ? "Change" : "Choose a file");
    this.#choose.className = name ? "" : "marked";
    this.#welcome.hidden = Boolean(name);
    this.#step = "unread";
    this.#showReading({ read: [], columns: [], runs: [] });
  }

  #changeModel() {
    this.#values.clear();
    this.#read();
  }

  #request() {
    const scene = this.#model.selectedIndex ? this.#labScene : "";
    return { name: this.#name, scene, options: this.#reading.options(), ...this.#values.request() };
  }

  /** @param {string} words */
  #say(words) {
    const keys = this.#values.rows.map((row) => row.about);
    return words ? sentence(words, keys) : [];
  }

  #read() {
    if (!this.#reading.account.children.length) this.#reading.account.append(make("li", {}, "Reading…"));
    /** @type {Promise<Reading | undefined>} */
    const reading = this.#jobs.run("fit_describe", this.#request(), this.#bytes);
    this.#wasRead = reading
      .catch((failure) => /** @type {Reading} */ ({ problem: reasonOf(failure), read: [], columns: [], runs: [] }))
      .then((found) => Boolean(found && this.#showReading(found)));
  }

  /** Gives whether it can be fitted. @param {Reading} reading */
  #showReading(reading) {
    const { problem = "", keys, model } = reading;
    const isGood = Boolean(keys && !problem);
    if (keys) this.#values.show(keys);
    if (!this.#model.selectedIndex) this.#model.options[0].text = model ?? "a pendulum on a pivot";
    this.#reading.show(reading);
    this.#reading.pointTo(problem);
    this.#reading.account.replaceChildren(...reading.read.map((words) => make("li", {}, ...this.#say(words))));
    this.#unread.replaceChildren(...this.#say(problem));
    this.#unfitted.replaceChildren();
    this.#modelRow.hidden = !reading.columns.length && !this.#model.selectedIndex;
    this.#knowledge.hidden = this.#actions.hidden = !isGood;
    // A correction that goes wrong leaves the form where it is.
    this.#showStep(isGood || this.#step !== "unread" ? "read" : "unread");
    this.#showBusy(false);
    if (this.isOpen) this.#keep();
    this.#figure.show(isGood ? reading : undefined, this.#name, "The recording, as it was read");
    return isGood;
  }

  /** The styles lay the page out by this. @param {"unread" | "read" | "fitted"} step */
  #showStep(step) {
    document.body.dataset.fit = this.#step = step;
    this.#answer.classList.remove("outdated");
  }

  /** @param {boolean} busy */
  #showBusy(busy) {
    const hadFocus = document.activeElement === (busy ? this.#go : this.#cancel);
    this.#go.hidden = this.#knowledge.disabled = busy;
    this.#progress.hidden = this.#cancel.hidden = !busy;
    this.#progress.removeAttribute("value");
    if (hadFocus) (busy ? this.#cancel : this.#go).focus();
  }

  #outdate() {
    this.#keep();
    this.#answer.classList.add("outdated");
    this.#unfitted.replaceChildren();
  }

  /** @param {string} problem */
  #refuse(problem) {
    this.#unfitted.replaceChildren(...this.#say(problem));
    this.#reading.pointTo(problem);
    const row = this.#values.rows.find(({ about }) => problem.includes(about.key));
    if (row) this.#values.pointTo(row);
  }

  async #fit() {
    if (!(await this.#wasRead) || this.#go.hidden) return;
    const lacking = this.#values.rows.find((row) => row.isLacking);
    if (lacking)
      return this.#refuse(
        `The file does not give ${lacking.about.key}. Type what you measured, or tick it in place of another value.`,
      );
    this.#unfitted.replaceChildren();
    const request = this.#request();
    this.#showBusy(true);
    try {
      /** @type {Answer | undefined} */
      const answer = await this.#jobs.run("fit_solve", request, this.#bytes, (part) => (this.#progress.value = part));
      this.#showBusy(false);
      if (answer) this.#showAnswer(answer);
    } catch (failure) {
      this.#showBusy(false);
      this.#refuse(reasonOf(failure));
    }
  }

  /** A button for each key that a warning asks to have free. @param {string} warning */
  #remedies(warning) {
    const asked = this.#values.rows.filter(
      ({ about, free }) => !free.checked && about.value === "0" && warning.includes(about.key.replace(/\.\d+$/, "")),
    );
    const fitAgain = () => {
      for (const row of asked) row.tick();
      this.#keep();
      this.#fit();
    };
    return asked.length ? [fitButton(`Fit ${asked.map((row) => row.about.label).join(" and ")} too`, fitAgain)] : [];
  }

  /** @param {Answer} answer */
  #showAnswer(answer) {
    const keys = this.#values.rows.map((row) => row.about);
    this.#findings.replaceChildren(...describeAnswer(answer, keys, (warning) => this.#remedies(warning)));
    this.#showStep("fitted");
    this.#figure.show(answer, this.#name, "The recording and the fitted model, above their difference");
    this.#fitted = { link: answer.scene, file: "", seconds: answer.times[answer.times.length - 1] - answer.start.t };
    this.#showGhost();
    this.#answer.scrollTop = 0;
    this.#answer.scrollIntoView({ block: "start" });
  }

  #showGhost() {
    this.lab.open(this.#fitted.link, this.#stem());
    this.#openings = this.lab.openings;
    this.#fitted.file = this.lab.read("page_scene");
    this.lab.tell("fit_show_ghost", this.#figure.address);
  }

  #stem() {
    return `${this.#name.replace(/\.[^.]*$/, "")}-fit`;
  }

  /** @type {(ending: string, contents: Blob) => void} */
  #save(ending, contents) {
    saveFile(`${this.#stem()}.${ending}`, contents);
  }
}
