// The plot of a recording or of its fit. The page's own engine draws it, so that it follows the size and the theme.
import { make, pngOf } from "./dom.js";
import { writeRecord } from "./fit_records.js";
import { paint } from "./painter.js";
/** @import { Lab } from "./engine.js" */

const FOR_PAPER = { width: 800, height: 600, ratio: 2, theme: 1 };

export class FitFigure {
  #canvas = make("canvas", { role: "img" });
  node = make("div", { id: "fit-figure" }, this.#canvas);
  /** The result on show, as a pnd_result; or 0. */
  address = 0;
  #name = "";

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    new ResizeObserver(() => this.#draw()).observe(this.node);
    // The theme is a set of properties in the root's style.
    new MutationObserver(() => this.#draw()).observe(document.documentElement, { attributeFilter: ["style"] });
  }

  /**
   * @param {object | undefined} result
   * @param {string} name of the file
   * @param {string} description
   */
  show(result, name = "", description = "") {
    this.lab.engine.call.pnd_result_free(this.address);
    this.address = 0;
    if (result) this.address = writeRecord(this.lab.engine, result);
    this.#name = name;
    this.#canvas.ariaLabel = description;
    this.#canvas.hidden = !result;
    this.#draw();
  }

  /** A PNG on white, whatever the theme. */
  picture() {
    const sheet = make("canvas");
    this.#paint(sheet, FOR_PAPER);
    return pngOf(sheet);
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.node;
    if (this.address && width && height)
      this.#paint(this.#canvas, { width, height, ratio: devicePixelRatio, theme: this.lab.status().theme });
  }

  /** @type {(canvas: HTMLCanvasElement, look: typeof FOR_PAPER) => void} */
  #paint(canvas, { width, height, ratio, theme }) {
    const { engine } = this.lab;
    const shapes = engine.invoke("fit_draw", this.address, this.#name, width, height, theme);
    const pen = canvas.getContext("2d", { alpha: false });
    if (!shapes || !pen) return;
    // On a large screen the figure enlarges its text, and then its list has fewer pixels across.
    const scale = ratio * engine.call.fit_drawn_scale();
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
    paint(pen, engine, shapes, scale);
  }
}
