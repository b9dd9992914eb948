// A labelled control for each of the lab's settings, which it makes from the key table.
import { byId, cached, make, setChildren, setText } from "./dom.js";
import { STATUS } from "./engine.js";
/** @import { Lab } from "./engine.js" */

const THUMB = 16; // px, the width of a slider's
const SLOP = 8; // px that a finger moves before it shows which way it is going

/**
 * @typedef {ReturnType<Lab["settings"]>[number]} Setting
 * @typedef {(name: string, value: number | string) => boolean} Change calls the lab about one row; true if taken
 * @typedef {{ node: HTMLElement, show: (setting: Setting) => void }} Control
 */

/** @type {(id: string, change: Change) => Control} */
function makeChoice(id, change) {
  const node = make("select", { id, onchange: () => change("lab_setting_choose", node.selectedIndex) });
  const show = (/** @type {Setting} */ { choices, choice }) => {
    if (String([...node.options].map((option) => option.text)) !== String(choices))
      node.replaceChildren(...choices.map((/** @type {string} */ text) => make("option", { text })));
    if (node.selectedIndex !== choice) node.selectedIndex = choice;
  };
  return { node, show };
}

/**
 * A browser's own slider moves as soon as it is touched, even when the finger goes on to scroll. So the track round it
 * takes the pointer, and follows a finger only once that has moved sideways.
 * @type {(id: string, change: Change) => Control}
 */
function makeSlider(id, change) {
  const slider = make("input", { id, type: "range", min: "0", max: "1", step: "any" });
  const track = make("span", { className: "track" }, slider);
  slider.oninput = () => change("lab_setting_slide", slider.valueAsNumber);
  slider.onkeydown = (event) => {
    if (!event.key.startsWith("Arrow")) return;
    event.preventDefault();
    change("lab_setting_step", /Up|Right/.test(event.key) ? 1 : -1);
  };

  /** @type {PointerEvent | undefined} */
  let press;
  let sliding = false;
  const slideTo = (/** @type {MouseEvent} */ { clientX }) => {
    const { left, width } = slider.getBoundingClientRect();
    change("lab_setting_slide", Math.min(Math.max((clientX - left - THUMB / 2) / (width - THUMB), 0), 1));
  };
  track.onpointerdown = (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
    sliding = false;
    track.setPointerCapture(event.pointerId);
    if (press && event.pointerType === "mouse") slideTo(event);
  };
  track.onpointermove = (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY].map(Math.abs);
    sliding ||= event.pointerType === "mouse" || across > Math.max(SLOP, down);
    if (sliding) slideTo(event);
    else if (down > SLOP) press = undefined;
  };
  track.onlostpointercapture = () => (press = undefined);

  const show = (/** @type {Setting} */ { position, text, unit }) => {
    if (Math.abs(slider.valueAsNumber - position) > 1e-6) slider.valueAsNumber = position;
    slider.ariaValueText = `${text} ${unit}`;
  };
  return { node: track, show };
}

/**
 * The field lies over an unseen copy of its text, which gives it its width.
 * @type {(id: string, change: Change, name: string | null, refresh: () => void) => Control}
 */
function makeField(id, change, name, refresh) {
  const field = make("input", { id, type: "text", ariaLabel: name, spellcheck: false, autocapitalize: "off" });
  Object.assign(field, { enterKeyHint: "done", autocomplete: "off" });
  const node = make("span", { className: "value" }, field);
  let editing = false;
  const apply = () => {
    editing &&= !change("lab_setting_type", field.value);
    field.ariaInvalid = String(editing);
  };
  field.oninput = () => {
    editing = true;
    node.dataset.text = field.value;
  };
  field.onfocus = () => field.select();
  field.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") editing = false;
    if (key !== "Enter" || isComposing) return;
    apply();
    if (!editing) field.blur();
  };
  field.onblur = () => {
    apply();
    editing = false;
    field.ariaInvalid = null;
    refresh();
  };
  const show = (/** @type {Setting} */ { text }) => {
    if (!editing && field.value !== text) field.value = text;
    node.dataset.text = field.value;
  };
  return { node, show };
}

/** @type {(lab: Lab, setting: Setting) => Control} */
function makeRow(lab, { kind, key, label, help }) {
  /** @type {Change} */
  const change = (name, value) => {
    const row = lab.settings().findIndex((setting) => setting.key === key);
    return row >= 0 && lab.tell(name, row, value, 0) === STATUS.ok;
  };
  const controls =
    kind === "choice"
      ? [makeChoice(key, change)]
      : kind === "slider"
        ? [makeSlider(key, change), makeField(`${key}:value`, change, `${label} value`, lab.changed)]
        : [makeField(key, change, null, lab.changed)];
  const unit = make("span", { className: "unit" });
  const name = make("span", { className: "name" }, make("label", { htmlFor: key }, label), " ", unit);
  return {
    node: make("div", { className: "row", title: `${key}: ${help}` }, name, ...controls.map((control) => control.node)),
    show(setting) {
      setText(unit, setting.unit === "°" ? "deg" : setting.unit);
      for (const control of controls) control.show(setting);
    },
  };
}

export class Settings {
  /** @type {Map<string, Control>} */
  #rows = new Map();
  /** @type {Map<string, HTMLDetailsElement>} */
  #groups = new Map();

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
  }

  show() {
    /** @type {Map<string, HTMLElement[]>} */
    const grouped = new Map();
    for (const setting of this.lab.settings()) {
      const row = cached(this.#rows, `${setting.key} ${setting.label}`, () => makeRow(this.lab, setting));
      row.show(setting);
      cached(grouped, setting.group, () => []).push(row.node);
    }
    const groups = [...grouped].map(([name, rows]) => {
      const group = cached(this.#groups, name, () => make("details", { open: true }, make("summary", {}, name)));
      setChildren(group, [group.children[0], ...rows]);
      return group;
    });
    setChildren(byId("settings", HTMLElement), groups);
  }
}
