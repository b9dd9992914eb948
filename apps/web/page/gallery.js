// The built-in scenes by topic, each with a picture that the engine draws once the gallery is open.
import { byId, cached, make } from "./dom.js";
import { Lab } from "./engine.js";
import { paint } from "./painter.js";

const PICTURE = { width: 240, height: 160, seconds: 8, mostWork: 1500 }; // px, simulated s, and ms

export class Gallery {
  dialog = byId("gallery", HTMLDialogElement);
  /** @type {{ name: string, button: HTMLButtonElement, canvas: HTMLCanvasElement, theme?: number }[]} */
  #cards = [];
  #drawing = false;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    byId("scenes", HTMLButtonElement).onclick = () => this.show();
    this.dialog.onclose = lab.changed;
    this.dialog.onkeydown = (event) => this.#move(event);
  }

  show() {
    if (!this.#cards.length) this.#build();
    const present = this.lab.name;
    for (const { name, button } of this.#cards) button.ariaCurrent = String(name === present);
    this.dialog.showModal();
    (this.#cards.find(({ name }) => name === present) ?? this.#cards[0]).button.focus();
    if (!this.#drawing) this.#drawPictures();
  }

  #build() {
    /** @type {Map<string, HTMLElement>} */
    const topics = new Map();
    this.#cards = this.lab.engine.builtinScenes().map(({ name, summary, topic }, index) => {
      const canvas = make("canvas", { width: 3, height: 2, ariaHidden: "true" });
      const onclick = () => {
        this.lab.openBuiltin(index);
        this.dialog.close();
        document.querySelector("aside")?.scrollTo(0, 0); // to what to try
      };
      const button = make("button", { onclick }, canvas, make("strong", {}, name), make("span", {}, summary));
      cached(topics, topic, () => make("div", { className: "cards" })).append(button);
      return { name, button, canvas };
    });
    const sections = [...topics].map(([topic, cards]) => make("section", {}, make("h3", {}, topic), cards));
    byId("topics", HTMLElement).replaceChildren(...sections);
  }

  /** An arrow moves to the nearest card that way. @param {KeyboardEvent} event */
  #move(event) {
    const from = this.#cards.find(({ button }) => button === event.target)?.button.getBoundingClientRect();
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!from || !way) return;
    event.preventDefault();
    const ahead = this.#cards.flatMap(({ button }) => {
      const { x, y } = button.getBoundingClientRect();
      const [across, down] = [x - from.x, y - from.y];
      return across * way[0] + down * way[1] > 1 ? [{ button, distance: Math.abs(across) + 9 * Math.abs(down) }] : [];
    });
    ahead.sort((a, b) => a.distance - b.distance)[0]?.button.focus();
  }

  /** Those in view come first, and the work stops when the gallery closes. */
  async #drawPictures() {
    this.#drawing = true;
    const { theme } = this.lab.status();
    while (this.dialog.open) {
      const waiting = this.#cards.filter((card) => card.theme !== theme);
      const card = waiting.find(({ canvas }) => canvas.getBoundingClientRect().bottom > 0) ?? waiting[0];
      if (!card) break;
      await this.#drawPicture(this.#cards.indexOf(card), card.canvas, theme);
      card.theme = theme;
    }
    this.#drawing = false;
  }

  /**
   * @param {number} index of the scene
   * @param {HTMLCanvasElement} canvas
   * @param {number} theme
   */
  async #drawPicture(index, canvas, theme) {
    const { width, height, seconds, mostWork } = PICTURE;
    const model = new Lab(this.lab.engine, () => {});
    model.openForPicture(index);
    model.ask("lab_prefer_theme", theme);
    model.ask("lab_set", "view.fade", `${seconds}`, 0);
    // A scene that is slow to compute is shown as far as it has got.
    for (let work = 0; work < mostWork && model.ask("lab_time") < seconds && !model.ask("lab_is_idle");) {
      await new Promise((resolve) => setTimeout(resolve));
      const began = performance.now();
      while (performance.now() - began < 20 && model.ask("lab_time") < seconds) model.ask("lab_tick", 0.1);
      work += performance.now() - began;
    }
    const ratio = Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: width * ratio, height: height * ratio });
    const pen = canvas.getContext("2d");
    if (pen) paint(pen, model.engine, model.draw(width, height, ratio, true), ratio);
    model.close();
  }
}
