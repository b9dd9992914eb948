// Who gets a key: the focused control, or the lab.
import { ACTION } from "./engine.js";
/** @import { Lab } from "./engine.js" */

const COVERS_LAB = "dialog[open], #fit:focus-within, .fitting:not([data-fit=fitted])";

/** @type {Record<string, number>} */
const NAMED_KEYS = {
  Backspace: 8,
  Delete: 8,
  Enter: 13,
  Escape: 27,
  ArrowLeft: 0x110000,
  ArrowRight: 0x110001,
  ArrowUp: 0x110002,
  ArrowDown: 0x110003,
};

/**
 * The lab's code for a key. A layout in another script has no Latin letters, so its keys count by their place.
 * @param {KeyboardEvent} event
 */
function keyCode({ key, code }) {
  const endOfLatin = 0x370;
  if (key.length !== 1) return NAMED_KEYS[key];
  const byPlace = code === "Period" ? "." : code.match(/^Key([A-Z])$/)?.[1];
  return (key.charCodeAt(0) >= endOfLatin && byPlace ? byPlace : key).charCodeAt(0);
}

/** @param {EventTarget | null} target */
export const takesText = (target) => target instanceof Element && target.matches("textarea, input[type=text]");

/** Whether a key may begin Reload or Back. By `beforeunload` it is too late to write the history. */
export const mayLeavePage = (/** @type {KeyboardEvent} */ { key }) => /^(Control|Meta|Alt|F5)$/.test(key);

/** Takes the keys from whatever has them. Tab goes on from the same place. */
export function releaseKeys() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

export class Keys {
  /** @type {Element | null} A control that was reached by the pointer leaves the keys to the lab. */
  #pointed = null;
  /** Whether an arrow is moving through a closed list, which is not yet a pick. */
  #stepping = false;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    lab.ask("lab_use_finger", Number(matchMedia("(pointer: coarse)").matches));
    addEventListener("keydown", (event) => this.#press(event), { capture: true });
    addEventListener("keydown", ({ key, target }) => key === "Escape" && takesText(target) && releaseKeys());
    addEventListener("keyup", () => (this.#stepping = false));
    addEventListener(
      "pointerdown",
      ({ target, pointerType }) => {
        lab.tell("lab_use_finger", Number(pointerType === "touch"));
        const pressed = target instanceof Element ? target.closest("button, select, summary, label") : null;
        this.#pointed = pressed instanceof HTMLLabelElement ? pressed.control : pressed;
      },
      { capture: true },
    );
    addEventListener("change", ({ target }) => {
      if (target instanceof HTMLSelectElement && !this.#stepping) target.blur();
    });
    for (const type of ["pointerup", "focusout"]) addEventListener(type, () => lab.ask("lab_end_change"));
    // A dialog gives the focus back to the button that opened it, where Space would open it again.
    addEventListener("click", ({ detail }) => detail && this.#pointed?.matches("button") && releaseKeys(), {
      capture: true,
    });
    addEventListener("close", () => takesText(document.activeElement) || releaseKeys(), { capture: true });
  }

  /** @param {KeyboardEvent} event */
  #belongsToControl({ target, key }) {
    if (target === this.#pointed || !(target instanceof Element)) return false;
    if (target.matches("select")) return /^(Arrow(Up|Down)|Enter| )$/.test(key);
    if (target.matches("input")) return key.startsWith("Arrow");
    return target.matches("button, summary") && (key === " " || key === "Enter");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { lab } = this;
    const { key, target } = event;
    if (key === "Tab") this.#pointed = null;
    this.#stepping = target !== this.#pointed && !event.altKey && key.startsWith("Arrow");
    if (document.querySelector(COVERS_LAB) || takesText(target)) return;
    const code = keyCode(event);
    if (!code || this.#belongsToControl(event)) return;
    lab.ask("lab_use_finger", 0);
    const plain = !event.metaKey && (!(event.ctrlKey || event.altKey) || event.getModifierState("AltGraph"));
    const letter = event.altKey || key.length > 1 ? "" : String.fromCharCode(code).toLowerCase();
    if (plain) {
      if (target === this.#pointed) releaseKeys();
      // A list would take a letter that the lab has no use for as the start of a choice.
      if (!lab.tell("lab_key", code) && !(target instanceof HTMLSelectElement)) return;
    } else if (letter === "z" || (letter === "y" && event.ctrlKey)) {
      lab.tell("lab_act", letter === "z" && !event.shiftKey ? ACTION.undo : ACTION.redo);
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
