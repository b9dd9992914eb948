// Everything round the canvas but the settings: the scene's name, buttons, readouts, hints, help and the theme.
import { byId, cached, make, setChildren, setText } from "./dom.js";
import { ACTION } from "./engine.js";
import { cssColour } from "./painter.js";
/** @import { Lab } from "./engine.js" */

/** A page has nothing to quit. @param {{ label: string }} pair */
const appliesHere = ({ label }) => label !== "q";

const EDITS = /** @type {const} */ (["undo", "redo", "revert"]);

export class Toolbar {
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Map<string, HTMLElement>} */
  #groups = new Map();
  #hints = "";
  #theme = -1;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    this.summaries = new Map(lab.engine.builtinScenes().map(({ name, summary }) => [name, summary]));
    byId("show-help", HTMLButtonElement).onclick = () => this.showHelp();
    for (const id of EDITS) byId(id, HTMLButtonElement).onclick = () => lab.tell("lab_act", ACTION[id]);
    byId("present", HTMLButtonElement).onclick = () => this.togglePresenting();
    // Where the header has room for them, these leave the sidebar to the settings.
    const wide = matchMedia("(min-width: 1280px) and (min-height: 501px)");
    const files = byId("files", HTMLElement);
    const place = () => byId(wide.matches ? "run" : "tools", HTMLElement).after(files);
    wide.onchange = place;
    place();
  }

  togglePresenting() {
    byId("present", HTMLElement).ariaPressed = String(document.body.classList.toggle("presenting"));
  }

  showHelp() {
    const rows = this.lab.pairs("lab_help").filter(appliesHere);
    byId("keys", HTMLElement).replaceChildren(
      ...rows.map(({ label, text }) => make("div", {}, make("dt", {}, make("kbd", {}, label)), make("dd", {}, text))),
    );
    byId("help", HTMLDialogElement).showModal();
  }

  /** What changes only with input. */
  showControls() {
    const name = this.lab.name || "custom";
    const edited = this.lab.ask("lab_is_edited");
    byId("edited", HTMLElement).hidden = !edited;
    setText(byId("scene-name", HTMLElement), name);
    const suggestion = this.lab.read("lab_scene_suggestion");
    setText(byId("summary", HTMLElement), (suggestion && this.summaries.get(name)) ?? "");
    setText(byId("suggestion", HTMLElement), suggestion);
    document.title = `Pendula: ${name}${edited ? " (edited)" : ""}`;

    const actions = this.lab.actions().filter((action) => !action.request);
    /** @type {Map<string, HTMLElement[]>} */
    const grouped = new Map();
    for (const { id, label, key, help, active, disabled, group } of actions) {
      const edit = EDITS.find((name) => ACTION[name] === id);
      if (edit) {
        byId(edit, HTMLButtonElement).disabled = disabled;
        continue;
      }
      const button = cached(this.#buttons, String(id), () =>
        make("button", { onclick: () => this.lab.tell("lab_act", id) }),
      );
      setText(button, label);
      button.disabled = disabled;
      button.title = `${help} (${key})`;
      button.className = id === ACTION.pause ? "marked" : "";
      button.ariaPressed = active || button.ariaPressed ? String(active) : null;
      cached(grouped, group, () => []).push(button);
    }
    const [[, running], ...tools] = grouped;
    setChildren(byId("run", HTMLElement), running);
    const rows = tools.map(([name, buttons]) => {
      const row = cached(this.#groups, name, () =>
        make("div", { role: "group", ariaLabel: name }, make("span", {}, name), make("div", { className: "buttons" })),
      );
      setChildren(row.children[1], buttons);
      return row;
    });
    setChildren(byId("tools", HTMLElement), rows);
  }

  /** What changes with every frame. */
  showState() {
    const { mode, notice, severity, theme } = this.lab.status();
    setText(byId("mode", HTMLElement), mode);
    setText(byId("notice", HTMLElement), notice);
    byId("notice", HTMLElement).style.setProperty("--edge", `var(--${["accent", "warning", "error"][severity]})`);
    this.#showTheme(theme);
    this.#showHints();

    const list = byId("readouts", HTMLElement);
    const readouts = this.lab.readouts();
    const rows = readouts.map(({ label, text, place }, i) => {
      const row = list.children[i] ?? make("div", {}, make("dt"), make("dd"));
      if (row.className !== place) row.className = place;
      setText(row.children[0], label);
      setText(row.children[1], text);
      return row;
    });
    setChildren(list, rows);
  }

  #showHints() {
    const hints = this.lab.pairs("lab_hints").filter(appliesHere);
    if (JSON.stringify(hints) === this.#hints) return;
    this.#hints = JSON.stringify(hints);
    const parts = hints.map(({ label, text }) => make("span", {}, make("kbd", {}, label), ` ${text}`));
    byId("hints", HTMLElement).replaceChildren(...parts);
  }

  /** @param {number} theme */
  #showTheme(theme) {
    if (theme === this.#theme) return;
    this.#theme = theme;
    const { style } = document.documentElement;
    style.colorScheme = ["dark", "light"][theme];
    for (const [name, colour] of this.lab.engine.themeColours(theme)) style.setProperty(`--${name}`, cssColour(colour));
  }
}
