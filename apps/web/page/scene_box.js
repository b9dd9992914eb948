// The box that holds the scene as text. The lab keeps the text, so Undo, links and the sliders all agree with it.
import { byId, make, setText } from "./dom.js";
import { asSentence, Editor, whenPressed } from "./editor.js";
import { ACTION } from "./engine.js";
import { mayLeavePage } from "./keys.js";
/** @import { Fault } from "./editor.js" */
/** @import { Lab } from "./engine.js" */

const PAUSE_IN_WRITING = 350; // ms; long enough that half a word is seldom called a mistake
const SCENE_SYNTAX = /(?<comment>[#;].*)|(?<heading>^\s*\[[^\]#;]*\]?)|(?<key>^[^=#;]*(?==))/g;
/** What a phone's keyboard hides. */
const SIGNS = [..."()*/+-^'=.,[]#θφω"];

/**
 * A problem may begin with its line, and end with a part of that line over a caret.
 * @param {string} problem
 * @param {string} text
 * @returns {Fault & { words: string }}
 */
function readProblem(problem, text) {
  const [, number, words, quoted, gap] = problem.match(/^(?:line:(\d+): )?([^]*?)(?:\n(.*)\n( *)\^\s*)?$/) ?? [];
  if (!number) return { words };
  const line = Number(number);
  const whole = text.split("\n")[line - 1] ?? "";
  const part = quoted?.replace(/^[\s…]+|[\s…]+$/g, "");
  const start = part ? whole.split(/[#;]/)[0].lastIndexOf(part) : -1;
  if (start < 0) return { words, line };
  const from = Math.min(start + gap.length - quoted.indexOf(part), whole.length - 1);
  return { words, line, from, to: from + (whole.slice(from).match(/^[\p{L}\d_.]+/u)?.[0].length ?? 1) };
}

export class SceneBox {
  #section = byId("scene-box", HTMLDetailsElement);
  #area = byId("scene-text", HTMLTextAreaElement);
  #status = byId("scene-status", HTMLOutputElement);
  #editor = new Editor(this.#area, SCENE_SYNTAX);
  #revision = -1; // of the lab's work that the text is of
  #openings = -1;
  #timer = 0;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const area = this.#area;
    this.#section.ontoggle = lab.changed;
    area.oninput = () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#apply(), PAUSE_IN_WRITING);
    };
    // Before anything else looks at the lab, it is given what has just been typed.
    for (const type of ["pointerdown", "focusout", "visibilitychange", "beforeunload", "drop"])
      addEventListener(type, () => this.#timer && this.#apply(), { capture: true });
    const endsTyping = (/** @type {KeyboardEvent} */ event) => event.target !== area || mayLeavePage(event);
    addEventListener("keydown", (event) => this.#timer && endsTyping(event) && this.#apply(), { capture: true });
    area.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) this.#restart();
    };
    whenPressed(byId("scene-restart", HTMLElement), () => this.#restart());
    whenPressed(byId("scene-done", HTMLElement), () => area.blur());
    whenPressed(this.#status, () => this.#editor.goToFault());
    byId("signs", HTMLElement).append(
      ...SIGNS.map((sign) => {
        const button = make("button", { type: "button", tabIndex: -1 }, sign);
        whenPressed(button, () => this.#editor.type(sign));
        return button;
      }),
    );
    byId("new-mechanism", HTMLElement).onclick = () => {
      byId("gallery", HTMLDialogElement).close();
      lab.openStarter();
    };
    this.#makeRoomForKeyboard();
  }

  /** On a phone, the picture and the box share what the keyboard leaves of the screen. */
  #makeRoomForKeyboard() {
    const follow = () => {
      const writing = document.activeElement === this.#area;
      const seen = visualViewport ? visualViewport.height * visualViewport.scale : innerHeight;
      document.body.style.setProperty("--seen", `${seen}px`);
      document.body.classList.toggle("writing", writing);
      if (writing && visualViewport?.scale === 1) scrollTo(0, 0);
    };
    this.#area.onfocus = this.#area.onblur = () => setTimeout(follow);
    visualViewport?.addEventListener("resize", follow);
  }

  #apply() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.lab.tell("lab_type_text", this.#area.value, 0);
    this.#revision = this.lab.ask("lab_revision");
  }

  #restart() {
    if (this.#timer) this.#apply();
    this.lab.tell("lab_act", ACTION.reset);
  }

  /** Takes up the lab's scene. Call it after any change. */
  show() {
    const { lab } = this;
    const [section, area] = [this.#section, this.#area];
    const isWritten = Boolean(lab.ask("lab_is_written"));
    section.classList.toggle("mechanism", isWritten);
    if (lab.openings !== this.#openings && lab.ask("lab_text_is_own")) {
      section.open = true;
      if (lab.read("lab_text_problem")) section.scrollIntoView({ block: "nearest" });
    }
    this.#openings = lab.openings;
    if (!section.open || this.#timer) return;

    const revision = lab.ask("lab_revision");
    const text = revision === this.#revision ? area.value : lab.read("lab_text");
    if (text !== area.value) area.value = text;
    this.#revision = revision;
    const { words, ...fault } = readProblem(lab.read("lab_text_problem"), text);
    const mistake = fault.line ? `Line ${fault.line}: ${words}`.replace(/[^.?!]$/, "$&.") : asSentence(words);
    setText(this.#status, words ? mistake : "Changes act as you type.");
    this.#status.className = words ? "failed" : "";
    this.#editor.show(fault);
  }
}
