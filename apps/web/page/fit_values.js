// The keys that can be fitted, as the library lists them: what the user measured of each, and which are free.
import { cached, make, setChildren, setText } from "./dom.js";

/**
 * @typedef {object} FitKey
 * @property {string} key
 * @property {string} label
 * @property {string} unit
 * @property {string} help
 * @property {string} value in effect while none is typed
 * @property {string} [error] of that value
 * @property {"file" | "unitless" | "unknown"} [source] of that value, if it is not the scene's
 * @property {boolean} free at first
 * @property {boolean} main as against those that are folded away
 */

const SOURCES = { file: "from the file", unitless: "from the file, if in m", unknown: "measure it" };

class ValueRow {
  value = make("input", { type: "text", inputMode: "decimal", autocomplete: "off" });
  error = make("input", { type: "text", inputMode: "decimal", autocomplete: "off" });
  free = make("input", { type: "checkbox" });
  #unit = make("span", { className: "unit" });
  #note = make("small");
  #label = make("label");
  #doubt = make("span", { className: "fit-field" }, make("span", { className: "unit" }, "±"), this.error);
  #ticked = false;
  node = make(
    "div",
    { className: "fit-value" },
    make("span", {}, this.#label, this.#note),
    make("span", { className: "fit-field" }, this.value, this.#unit),
    this.#doubt,
    make("label", { className: "fit-tick" }, this.free),
  );

  /**
   * @param {FitKey} about
   * @param {() => void} changed
   */
  constructor(about, changed) {
    this.about = about;
    this.value.id = this.#label.htmlFor = `fit-${about.key}`;
    this.node.oninput = ({ target }) => {
      this.#ticked ||= target === this.free;
      this.value.ariaInvalid = null;
      this.show(this.about);
      changed();
    };
  }

  /** Whether the fit would rest on a value that nobody has measured. */
  get isLacking() {
    return this.about.source === "unknown" && !this.free.checked && !this.value.value.trim();
  }

  tick(free = true) {
    this.free.checked = free;
    this.#ticked = true;
    this.show(this.about);
  }

  /** @param {FitKey} about */
  show(about) {
    const { key, label, unit, help, value, source } = (this.about = about);
    if (!this.#ticked) this.free.checked = about.free;
    const { checked } = this.free;
    const isTyped = Boolean(this.value.value.trim());
    this.node.title = `${key}: ${help}`;
    this.node.classList.toggle("lacking", this.isLacking);
    setText(this.#label, label);
    setText(this.#unit, /[a-z°]\s*$/i.test(this.value.value) ? "" : unit);
    setText(this.#note, checked ? "first guess" : source && !isTyped ? SOURCES[source] : "");
    this.error.placeholder = (!isTyped && about.error) || "0";
    this.value.placeholder = source === "unknown" && !checked ? "?" : value;
    this.error.ariaLabel = `Error of ${label}`;
    this.free.ariaLabel = `Fit ${label}`;
    this.#doubt.style.visibility = checked ? "hidden" : "";
  }
}

export class ValuesForm {
  /** @type {Map<string, ValueRow>} */
  #known = new Map();
  /** @type {ValueRow[]} */
  rows = [];
  #main = make("div");
  #more = make("details", {}, make("summary", {}, "More values"));
  node = make(
    "div",
    {},
    make(
      "div",
      { className: "fit-value fit-heads", ariaHidden: "true" },
      ...["", "Value", "Error", "Free"].map((head) => make("span", {}, head)),
    ),
    this.#main,
    this.#more,
  );

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
  }

  clear() {
    this.#known.clear();
    this.#more.open = false;
    this.show([]);
  }

  /** @param {FitKey[]} keys */
  show(keys) {
    this.rows = keys.map((about) => cached(this.#known, about.key, () => new ValueRow(about, this.changed)));
    this.rows.forEach((row, i) => row.show(keys[i]));
    const nodes = (/** @type {boolean} */ main) =>
      this.rows.filter((row) => row.about.main === main).map((row) => row.node);
    setChildren(this.#main, nodes(true));
    setChildren(this.#more, [this.#more.children[0], ...nodes(false)]);
  }

  /** The free keys, and the values and errors as they were typed. */
  request() {
    const typed = (/** @type {ValueRow[]} */ rows, /** @type {"value" | "error"} */ field) =>
      Object.fromEntries(rows.map((row) => [row.about.key, row[field].value.trim()]).filter(([, text]) => text));
    const fixed = this.rows.filter((row) => !row.free.checked);
    const free = this.rows.filter((row) => row.free.checked).map((row) => row.about.key);
    return { free, values: typed(this.rows, "value"), errors: typed(fixed, "error") };
  }

  /** @param {ReturnType<ValuesForm["request"]>} request */
  fill({ free, values, errors }) {
    for (const row of this.rows) {
      const { key } = row.about;
      row.value.value = values[key] ?? "";
      row.error.value = errors[key] ?? "";
      row.tick(free.includes(key));
    }
  }

  /** Takes the user to a row that needs mending. @param {ValueRow} row */
  pointTo(row) {
    this.#more.open ||= !row.about.main;
    row.value.ariaInvalid = "true";
    row.value.focus();
    row.node.scrollIntoView({ block: "center" });
  }
}
