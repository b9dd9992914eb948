// The controller box. Text that the user has not typed runs only after a click.
import { Controller } from "./controller.js";
import { byId, setText } from "./dom.js";
import { asSentence, Editor, whenPressed } from "./editor.js";
import { SEVERITY, STATUS } from "./engine.js";
/** @import { Lab } from "./engine.js" */

const PAUSE_IN_TYPING = 120; // ms
const FOREIGN = "This scene came with a controller. Read it, then press “Run this controller”.";
const NEAR_UPRIGHT_KEY = "n".charCodeAt(0);
const SCRIPT_SYNTAX = /(?<comment>\/\/.*)|(?<key>\b(?:const|let|var|function|if|else|for|while|return)\b)/g;

export class ControllerBox {
  #section = byId("controller", HTMLDetailsElement);
  #editor = byId("script", HTMLTextAreaElement);
  #lines = new Editor(this.#editor, SCRIPT_SYNTAX);
  #button = byId("consent", HTMLButtonElement);
  #upright = byId("near-upright", HTMLButtonElement);
  /** The scripts that were typed here or agreed to, so that Undo and Back bring them back running. */
  #agreed = new Set([""]);
  #script = ""; // the scene's, when last seen
  #starter = "";
  #law = "";
  #takingOver = false; // the script is to become the law, once it compiles
  #pinned = "";
  #timer = 0;

  /**
   * @param {Lab} lab
   * @param {() => void} answered called when the lab can go on
   */
  constructor(lab, answered) {
    this.lab = lab;
    this.controller = new Controller(() => {
      this.#takeOver();
      answered();
    });
    lab.engine.channels.set(0, {
      // The box words a failure itself, since the lab's notice of it would last until the next tick.
      decide: (question) => {
        const answer = this.controller.decide(question);
        return answer instanceof Error ? 0 : answer;
      },
      reset: () => this.controller.reset(),
    });
    this.#whenPressed(this.#button, () => this.#apply());
    this.#whenPressed(this.#upright, () => lab.tell("lab_key", NEAR_UPRIGHT_KEY));
    const reveal = () => requestAnimationFrame(() => this.#section.scrollIntoView({ block: "nearest" }));
    this.#section.firstElementChild?.addEventListener("click", reveal);
    this.#editor.onblur = lab.changed;
    this.#editor.oninput = () => {
      clearTimeout(this.#timer);
      if (this.trusted) this.#timer = setTimeout(() => this.#apply(), PAUSE_IN_TYPING);
      // A stray key in a stranger's code is not consent, so the edit is kept but not run.
      else if (!this.#agreed.has(this.#editor.value.trim())) this.#store();
    };
  }

  /**
   * @param {HTMLButtonElement} button
   * @param {() => void} act
   */
  #whenPressed(button, act) {
    whenPressed(button, () => {
      act();
      this.#editor.blur();
    });
  }

  /** Whether the scene's script is the user's own, or has been agreed to. */
  get trusted() {
    return this.#agreed.has(this.#script);
  }

  /** Takes the scene's script as agreed to. Call it after showScene. */
  trust() {
    if (this.trusted) return;
    this.#agreed.add(this.#script);
    this.controller.load(this.#script);
  }

  /** Puts the box's text in the scene, and gives whether it was taken. */
  #store() {
    if (this.lab.tell("lab_set", "control.script", this.#editor.value, 0) !== STATUS.ok) return false;
    this.#script = this.lab.read("page_value", "control.script");
    return true;
  }

  #apply() {
    const code = this.#editor.value;
    if (!this.#store()) return;
    this.#agreed.add(this.#script);
    this.#takingOver = code.trim() !== "";
    if (this.#takingOver) this.controller.load(code);
    else this.controller.unload();
  }

  #takeOver() {
    if (!this.#takingOver || this.controller.compiling) return;
    this.#takingOver = false;
    if (!this.controller.refusal && this.#law !== "script") this.lab.tell("lab_set", "control.law", "script", 0);
  }

  /** Takes up the lab's scene. Call it after any change, before the next tick. */
  showScene() {
    const { lab } = this;
    const editor = this.#editor;
    const [law, script] = ["control.law", "control.script"].map((key) => lab.read("page_value", key));
    if (script !== this.#script) {
      clearTimeout(this.#timer);
      this.#script = editor.value = script;
      this.#takingOver = false;
      this.controller.unload();
      if (script && this.trusted) this.controller.load(script);
    }
    const isUntouched = editor.value === this.#starter || (editor.value === "" && document.activeElement !== editor);
    if (law && !script && isUntouched) {
      this.#starter = lab.read("page_starter");
      if (editor.value !== this.#starter) editor.value = this.#starter;
    }
    if (law === "script" && this.#law !== law) {
      this.#section.open = true;
      if (document.activeElement !== editor) this.#section.scrollIntoView({ block: "nearest" });
    }
    this.#law = law;
    this.#section.hidden = !law;
  }

  /** @returns {[string, number]} what is true now, and its severity */
  #report() {
    const { refusal, failure, loaded, compiling, silent } = this.controller;
    const isLaw = this.#law === "script";
    if (!this.trusted) return [FOREIGN, SEVERITY.warning];
    if (refusal) {
      const other = this.#law === "none" ? "u is 0" : `The law is still ${this.#law}`;
      const meanwhile = !isLaw ? other : loaded && !failure ? "The last good version is still running" : "u is 0";
      return [`${asSentence(refusal)} ${meanwhile}.`, SEVERITY.error];
    }
    if (!isLaw) return [`The law is ${this.#law}. This code takes over when you edit it or run it.`, SEVERITY.info];
    if (failure) return [`${asSentence(failure)} u is 0 until the next edit or Reset.`, SEVERITY.error];
    if (!loaded) return [compiling ? "" : "No code is running, so u is 0.", SEVERITY.info];
    if (silent) return ["This code has not set u. Write u = …, or return it from function control.", SEVERITY.warning];
    return [this.lab.status().paused ? "In charge, but the lab is paused." : "Running.", SEVERITY.info];
  }

  showState() {
    const { log, faultyLine } = this.controller;
    const [words, severity] = this.#report();
    const inCharge = this.trusted && this.#script !== "" && this.#law === "script";
    const status = byId("script-status", HTMLOutputElement);
    this.#button.hidden = inCharge;
    this.#upright.hidden = !inCharge;
    setText(status, words);
    status.className = ["", "doubtful", "failed"][severity];
    setText(byId("log", HTMLElement), inCharge ? log.join("\n") : "");
    this.#lines.show({ line: severity === SEVERITY.error ? faultyLine : undefined });

    const banner = severity === SEVERITY.info || !this.#law ? "" : words;
    if (banner !== this.#pinned) this.lab.tell("lab_pin_notice", severity, (this.#pinned = banner));
  }
}
