// How a recording was read, and the controls that correct it. Each control is one of the fit's options.
import { make } from "./dom.js";

/**
 * @typedef {{ heading: string, cells: string, name: string, unit: string }} Column
 * @typedef {{ read: string[], columns: Column[], runs: string[] }} Layout
 */

/** @type {Record<string, { label: string, hint: string, choices?: string[] }>} */
export const READING_OPTIONS = {
  run: { label: "Run", hint: "", choices: [] },
  from: { label: "From", hint: "the start (s)" },
  to: { label: "To", hint: "the end (s)" },
  rate: { label: "Rate", hint: "rows a second, if no time" },
  "y-axis": { label: "y axis", hint: "automatic", choices: ["up", "down"] },
  zero: { label: "Zero", hint: "down, up, left, right, 12deg" },
  pivot: { label: "Pivot", hint: "x,y" },
  columns: { label: "Columns", hint: "as t,angle1:deg" },
};

/** What a column can be, by the stem of its name in the option `columns`. */
const ROLES = {
  t: { label: "time", units: ["s", "ms", "µs", "min"] },
  angle: { label: "angle", units: ["rad", "deg", "rev"] },
  x: { label: "x of bob", units: ["m", "cm", "mm", "in", "px"] },
  y: { label: "y of bob", units: ["m", "cm", "mm", "in", "px"] },
  rate: { label: "turning rate", units: ["rad/s", "deg/s", "rpm"] },
  joint: { label: "joint angle", units: ["rad", "deg", "rev"] },
};
const MOST_LINKS = 10;

/** @type {(value: string, text?: string) => HTMLOptionElement} */
const option = (value, text = value) => make("option", { value, text });

/** Chooses a value, adding it if the list lacks it. @type {(select: HTMLSelectElement, value: string) => void} */
function choose(select, value) {
  if (![...select.options].some((each) => each.value === value)) select.append(option(value));
  select.value = value;
}

/** @param {number} links */
function roleOptions(links) {
  const [[, time], ...others] = Object.entries(ROLES);
  const ofLink = (/** @type {number} */ link) =>
    others
      .filter(([stem]) => link > 1 || stem !== "joint")
      .map(([stem, { label }]) => option(stem + link, links > 1 ? `${label} ${link}` : label));
  return [
    option("-", "not used"),
    option("t", time.label),
    ...Array.from({ length: links }, (_, i) => ofLink(i + 1)).flat(),
    option("x0", "x of pivot"),
    option("y0", "y of pivot"),
  ];
}

/** @type {(column: Column, index: number, links: number, changed: () => void) => { node: Node, item: () => string }} */
function makeColumn({ heading, cells, name, unit }, index, links, changed) {
  const title = heading || `Column ${index + 1}`;
  const role = make("select", { ariaLabel: `${title} holds` }, ...roleOptions(links));
  const units = make("select", { ariaLabel: `Unit of ${title}`, onchange: changed });
  const offerUnits = () => {
    const known = Object.entries(ROLES).find(([stem]) => stem === role.value.replace(/^-|\d+$/g, ""));
    units.replaceChildren(option("", "unit?"), ...(known?.[1].units ?? []).map((each) => option(each)));
    units.style.visibility = known ? "" : "hidden";
  };
  choose(role, name || "-");
  offerUnits();
  choose(units, unit);
  role.onchange = () => {
    offerUnits();
    changed();
  };
  const about = make("span", { title }, make("b", {}, title), make("small", {}, cells));
  return {
    node: make("div", { className: "fit-column" }, about, role, units),
    item: () => role.value + (units.value && `:${units.value}`),
  };
}

export class ReadingForm {
  account = make("ul", { className: "fit-account" });
  #columns = make("div");
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  #controls = new Map();
  #changed;
  /** Whether the lists made the option `columns`, in which case they stay as the user has them. */
  #listsLead = false;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    const rows = Object.entries(READING_OPTIONS).map(([name, { label, hint, choices }]) => {
      const control = choices
        ? make("select", {}, option("", hint), ...choices.map((each) => option(each)))
        : make("input", { type: "text", placeholder: hint, spellcheck: false, autocapitalize: "off" });
      control.id = `fit-${name}`;
      control.onchange = () => {
        this.#listsLead &&= name !== "columns" && name !== "run";
        changed();
      };
      this.#controls.set(name, control);
      return make("div", { className: "fit-option" }, make("label", { htmlFor: control.id }, label), control);
    });
    this.run = rows[0];
    this.corrections = make("details", {}, make("summary", {}, "Correct the reading"), this.#columns, ...rows.slice(1));
  }

  /** The options that are filled in. */
  options() {
    const all = [...this.#controls].map(([name, { value }]) => [name, value.trim()]);
    return Object.fromEntries(all.filter(([, value]) => value));
  }

  /** @param {Record<string, string>} options as `options` gave them */
  fill(options) {
    for (const [name, control] of this.#controls) control.value = options[name] ?? "";
    this.corrections.open = Object.keys(options).some((name) => name !== "run");
  }

  clear() {
    for (const control of this.#controls.values()) control.value = "";
    this.#listsLead = this.corrections.open = false;
    this.show({ read: [], columns: [], runs: [] });
  }

  /** Opens the corrections if a message names any, and marks those. @param {string} message */
  pointTo(message) {
    for (const [name, control] of this.#controls) {
      const named = message.includes(`\`${name}\``);
      control.classList.toggle("named", named);
      this.corrections.open ||= named && name !== "run";
    }
  }

  /** @param {Layout} layout */
  show({ columns, runs }) {
    const run = /** @type {HTMLSelectElement} */ (this.#controls.get("run"));
    if (!run.value) run.replaceChildren(option("", "choose…"), ...runs.map((text, i) => option(`${i + 1}`, text)));
    this.run.hidden = run.length < 3;
    this.corrections.hidden = !columns.length && !Object.keys(this.options()).length;
    if (this.#listsLead) return;
    const links = Math.min(Math.max(columns.length - 1, 1), MOST_LINKS);
    const rows = columns.map((column, i) =>
      makeColumn(column, i, links, () => {
        const field = /** @type {HTMLInputElement} */ (this.#controls.get("columns"));
        field.value = rows.map((row) => row.item()).join();
        this.#listsLead = true;
        this.#changed();
      }),
    );
    this.#columns.replaceChildren(...rows.map((row) => row.node));
  }
}
