// The canvas: its size, its picture, and the pointer that it passes to the lab.
import { byId } from "./dom.js";
import { paint } from "./painter.js";
/** @import { Lab } from "./engine.js" */

const POINTER = { move: 0, down: 1, up: 2, leave: 3, cancel: 4 };

export class Stage {
  canvas = byId("canvas", HTMLCanvasElement);
  /** @type {Map<number, number[]>} where each finger is */
  #fingers = new Map();
  /** From when a second finger lands until the last one lifts. */
  #pinching = false;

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
    canvas.oncontextmenu = canvas.onauxclick = (event) => event.preventDefault();
    canvas.onmousedown = (event) => event.button === 1 && event.preventDefault(); // no scrolling by the middle button
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
      this.#pinching = this.#fingers.size > 1;
      this.#point(this.#pinching ? POINTER.cancel : POINTER.down, event);
    };
    canvas.onpointermove = (event) => (this.#pinching ? this.#pinch(event) : this.#point(POINTER.move, event));
    const lift = (/** @type {number} */ kind) => (/** @type {PointerEvent} */ event) => {
      this.#fingers.delete(event.pointerId);
      if (!this.#pinching) this.#point(kind, event);
      this.#pinching &&= this.#fingers.size > 0;
    };
    canvas.onpointerup = lift(POINTER.up);
    canvas.onpointerleave = lift(POINTER.leave);
    canvas.onpointercancel = lift(POINTER.cancel);
    const wheel = (/** @type {WheelEvent} */ event) => {
      const notches = -event.deltaY / (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3);
      const pinch = event.ctrlKey && Math.abs(notches) < 0.5 ? 6 : 1; // a touch pad's comes in small steps
      if (lab.tell("lab_wheel", pinch * notches, event.offsetX, event.offsetY)) event.preventDefault();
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
    this.lab.tell("lab_wheel", notchesToDouble * Math.log2(span([offsetX, offsetY]) / span(before)), ...other);
  }

  /** @param {boolean} forFilm leaves out handles */
  draw(forFilm) {
    const { canvas, lab } = this;
    const { width, height } = canvas.getBoundingClientRect();
    const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    const pen = canvas.getContext("2d", { alpha: false });
    const textSize = document.body.classList.contains("presenting") ? Math.min(width, height) / 32 : 0;
    if (pen && width && height)
      paint(pen, lab.engine, lab.draw(width, height, devicePixelRatio, forFilm, textSize), devicePixelRatio);
    canvas.style.cursor = ["default", "grab", "crosshair"][lab.status().cursor];
  }
}
