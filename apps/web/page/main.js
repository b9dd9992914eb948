// Starts the page, and keeps its parts in step with the lab.
import { Address } from "./address.js";
import { ControllerBox } from "./box.js";
import { byId, embeddedBytes, embeddedText, reasonOf, setText } from "./dom.js";
import { ACTION, Engine, Lab } from "./engine.js";
import { ExplorerWorkers } from "./explorer.js";
import { FitPanel } from "./fit.js";
import { Gallery } from "./gallery.js";
import { Keys } from "./keys.js";
import { Opener } from "./opener.js";
import { runScene } from "./run.js";
import { SceneBox } from "./scene_box.js";
import { Settings } from "./settings.js";
import { Share } from "./share.js";
import { Stage } from "./stage.js";
import { Toolbar } from "./toolbar.js";
/** @import { RunOptions } from "./run.js" */

const LONGEST_WAIT = 70; // ms
const prefersLight = matchMedia("(prefers-color-scheme: light)");
const showProblem = (/** @type {string} */ words) => setText(byId("problem", HTMLElement), words);

class Page {
  #frameIsDue = false;
  #wasChanged = true;
  /** @type {number | undefined} ms; undefined after a rest, which is not owed to the simulation */
  #lastFrame;

  /** @param {Engine} engine */
  constructor(engine) {
    this.lab = new Lab(engine, () => this.#change());
    this.box = new ControllerBox(this.lab, () => this.#goOn());
    this.#open(`#${embeddedText("scene")}`, new TextDecoder().decode(embeddedBytes("name")));
    this.stage = new Stage(this.lab, () => this.#askForFrame());
    this.explorer = new ExplorerWorkers(this.lab, () => this.#askForFrame());
    this.toolbar = new Toolbar(this.lab);
    this.gallery = new Gallery(this.lab);
    this.keys = new Keys(this.lab);
    this.settings = new Settings(this.lab);
    this.sceneBox = new SceneBox(this.lab);
    this.address = new Address(this.lab, this.box);
    this.opener = new Opener(this.lab);
    this.fit = new FitPanel(this.lab, this.opener);
    this.share = new Share(this.lab, this.stage, this.box, this.address);
    document.addEventListener("visibilitychange", () => (this.#lastFrame = undefined));
    const followTheme = () => this.lab.tell("lab_prefer_theme", Number(prefersLight.matches));
    prefersLight.onchange = followTheme;
    followTheme();
  }

  /**
   * @param {string} link
   * @param {string} name
   */
  #open(link, name) {
    this.lab.open(link, name);
    this.box.showScene();
  }

  /** Requests are met at once, while the browser still counts the key as the user's doing. */
  #change() {
    this.#wasChanged = true;
    this.#askForFrame();
    for (let request; (request = this.lab.ask("lab_take_request"));) {
      if (request === ACTION.scenes) this.gallery.show();
      else if (request === ACTION.settings) this.toolbar.togglePresenting();
      else if (request === ACTION.help) this.toolbar.showHelp();
      else if (request === ACTION.save) this.share.saveScene();
      else if (request === ACTION.screenshot) this.share.savePicture();
    }
  }

  /** A frame may hold many control ticks, so each answer of the controller moves the lab on by itself. */
  #goOn() {
    this.lab.ask("lab_tick", 0);
    this.#askForFrame();
  }

  #askForFrame() {
    if (!this.#frameIsDue) requestAnimationFrame((now) => this.#frame(now));
    this.#frameIsDue = true;
  }

  /** @param {number} now ms */
  #frame(now) {
    const { lab } = this;
    this.#frameIsDue = false;
    // Drawing takes turns with the controller's answers, so it gives way while the last frame's are still coming.
    if (this.box.controller.busy && now - (this.#lastFrame ?? 0) < LONGEST_WAIT) return this.#askForFrame();
    if (this.#wasChanged) this.box.showScene();
    lab.ask("lab_tick", (now - (this.#lastFrame ?? now)) / 1000);
    if (this.#wasChanged) {
      this.toolbar.showControls();
      this.settings.show();
      this.sceneBox.show();
      this.address.update();
    }
    this.#wasChanged = false;
    this.fit.follow();
    this.stage.draw(false);
    this.explorer.deal();
    this.toolbar.showState();
    this.box.showState();
    const idle = lab.ask("lab_is_idle") || this.gallery.dialog.open || this.fit.hidesLab; // they need the time
    this.#lastFrame = idle ? undefined : now;
    if (!idle) this.#askForFrame();
  }
}

const loading = Engine.load();
loading.then(
  (engine) => new Page(engine),
  (failure) =>
    showProblem(`The lab needs WebAssembly with SIMD, as browsers have had since 2023: ${reasonOf(failure)}`),
);

Object.assign(globalThis, {
  pendula: {
    /**
     * The CSV that `pendula run` prints for the same words.
     * @param {string | string[]} scene
     * @param {RunOptions} options
     */
    run: async (scene = "", options = {}) => runScene(await loading, scene, options),
  },
});
