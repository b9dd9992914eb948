// A box for code. The text area is clear, and lies over a copy of its text that has line numbers, colours and marks.
import { make } from "./dom.js";

/** @typedef {{ line?: number, from?: number, to?: number }} Fault a line from 1, and a range of its characters */

/**
 * On a phone the layout shifts when an editor loses the focus, so that waits until the click has arrived.
 * @param {HTMLElement} button
 * @param {() => void} act
 */
export function whenPressed(button, act) {
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = act;
}

/** @param {string} words */
export const asSentence = (words) =>
  words.replace(/^[a-z](?=[a-z]* )/, (a) => a.toUpperCase()).replace(/[^.?!]$/, "$&.");

export class Editor {
  /** @type {string[]} what each row of the copy was made from */
  #shown = [];
  /** @type {Fault} */
  #fault = {};
  #text = "\0";

  /**
   * @param {HTMLTextAreaElement} area
   * @param {RegExp} syntax global; the names of its groups are classes
   */
  constructor(area, syntax) {
    this.area = area;
    this.syntax = syntax;
    this.copy = /** @type {HTMLElement} */ (area.previousElementSibling);
    area.addEventListener("input", () => this.show({}));
  }

  /** Brings the copy up to date. @param {Fault} fault */
  show(fault) {
    if (this.area.value === this.#text && JSON.stringify(fault) === JSON.stringify(this.#fault)) return;
    [this.#text, this.#fault] = [this.area.value, fault];
    const rows = [...this.copy.children];
    const lines = this.#text.split("\n");
    lines.forEach((line, i) => {
      const here = fault.line === i + 1 ? fault : {};
      const stamp = `${JSON.stringify(here)} ${line}`;
      if (rows[i] && this.#shown[i] === stamp) return;
      this.#shown[i] = stamp;
      const number = make(here.line ? "mark" : "b", {}, String(i + 1));
      const row = make("div", { className: here.line ? "faulty" : "" }, number, ...this.#colour(line, here));
      if (rows[i]) rows[i].replaceWith(row);
      else this.copy.append(row);
    });
    for (const row of rows.slice(lines.length)) row.remove();
  }

  /**
   * @param {string} line
   * @param {Fault} fault
   */
  #colour(line, { from = 0, to = 0 }) {
    const spans = [...line.matchAll(this.syntax)].map(({ index, 0: words, groups = {} }) => ({
      start: index,
      end: index + words.length,
      kind: Object.keys(groups).find((name) => groups[name] !== undefined),
    }));
    const cuts = [...new Set([0, from, to, line.length, ...spans.flatMap(({ start, end }) => [start, end])])];
    cuts.sort((a, b) => a - b);
    return cuts.slice(1).map((end, i) => {
      const kind = spans.find((span) => span.start <= cuts[i] && end <= span.end)?.kind ?? "";
      return make(cuts[i] >= from && end <= to ? "u" : "span", { className: kind }, line.slice(cuts[i], end));
    });
  }

  /** Puts the caret on the fault. */
  goToFault() {
    const { line, from = 0, to = from } = this.#fault;
    if (!line) return;
    const start = this.#text.split("\n", line - 1).reduce((sum, before) => sum + before.length + 1, 0);
    this.area.focus({ preventScroll: true });
    this.area.setSelectionRange(start + from, start + to);
    this.copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  /** Types at the caret. Only execCommand leaves the browser's own undo intact. @param {string} words */
  type(words) {
    this.area.focus({ preventScroll: true });
    if (document.execCommand("insertText", false, words)) return;
    this.area.setRangeText(words, this.area.selectionStart, this.area.selectionEnd, "end");
    this.area.dispatchEvent(new Event("input"));
  }
}
