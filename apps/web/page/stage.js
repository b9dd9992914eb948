// The canvas: its size, its picture, and the pointer and keys that it passes to the lab.
import { byId } from "./dom.js";
import { paint } from "./painter.js";
/** @import { Lab } from "./engine.js" */

const POINTER = { move: 0, down: 1, up: 2, leave: 3 };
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

/** Whether the focused control has a use of its own for this key. @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, textarea, select, input[type=text]")) return true;
  if (target.matches("input")) return key.startsWith("Arrow");
  return target.matches("button, summary") && (key === " " || key === "Enter");
}

export class Stage {
  canvas = byId("canvas", HTMLCanvasElement);
  /** @type {Map<number, number[]>} where each finger is */
  #fingers = new Map();

  /**
   * @param {Lab} lab
   * @param {() => void} redraw asks for a frame, after input that leaves the buttons and settings as they are
   */
  constructor(lab, redraw) {
    this.lab = lab;
    this.redraw = redraw;
    const { canvas } = this;
    new ResizeObserver(lab.changed).observe(canvas);
    addEventListener("resize", lab.changed); // also for a new pixel ratio
    addEventListener("keydown", (event) => this.#key(event));
    canvas.oncontextmenu = canvas.onauxclick = (event) => event.preventDefault();
    canvas.onmousedown = (event) => event.button === 1 && event.preventDefault(); // no scrolling by the middle button
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.#point(this.#fingers.size > 1 ? POINTER.leave : POINTER.down, event);
    };
    canvas.onpointermove = (event) => (this.#fingers.size > 1 ? this.#pinch(event) : this.#point(POINTER.move, event));
    canvas.onpointerup =
      canvas.onpointercancel =
      canvas.onpointerleave =
        (event) => {
          this.#fingers.delete(event.pointerId);
          this.#point(event.type === "pointerup" ? POINTER.up : POINTER.leave, event);
        };
    const wheel = (/** @type {WheelEvent} */ event) => {
      const notches = -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
      if (lab.ask("lab_wheel", notches, event.offsetX, event.offsetY)) event.preventDefault();
      redraw();
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  /**
   * @param {number} kind
   * @param {PointerEvent} event
   */
  #point(kind, { button, pointerId, offsetX, offsetY }) {
    if (this.#fingers.has(pointerId)) this.#fingers.set(pointerId, [offsetX, offsetY]);
    if (button > 2) return;
    this.lab.ask("lab_pointer", kind, Math.max(button, 0), offsetX, offsetY);
    if (kind === POINTER.move) this.redraw();
    else this.lab.changed();
  }

  /** @param {PointerEvent} event */
  #pinch({ pointerId, offsetX, offsetY }) {
    const before = this.#fingers.get(pointerId);
    const other = [...this.#fingers.values()].find((place) => place !== before);
    if (!before || !other) return;
    const span = (/** @type {number[]} */ [x, y]) => Math.max(Math.hypot(x - other[0], y - other[1]), 1);
    const notchesToDouble = 3;
    this.#fingers.set(pointerId, [offsetX, offsetY]);
    this.lab.ask("lab_wheel", notchesToDouble * Math.log2(span([offsetX, offsetY]) / span(before)), ...other);
    this.redraw();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
    const code = keyCode(event);
    if (code && !isShortcut && !belongsToControl(event) && this.lab.tell("lab_key", code)) event.preventDefault();
  }

  /** @param {boolean} forFilm leaves out handles */
  draw(forFilm) {
    const { canvas, lab } = this;
    const { width, height } = canvas.getBoundingClientRect();
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const pen = canvas.getContext("2d", { alpha: false });
    if (pen && width && height)
      paint(pen, lab.engine, lab.draw(width, height, devicePixelRatio, forFilm), devicePixelRatio);
    canvas.style.cursor = ["default", "grab", "crosshair"][lab.status().cursor];
  }
}
