// Keeps the work in the address and in the tab's history, so that Reload, Back and Forward lose nothing.
//
// What an address cannot hold goes in its history entry, which belongs to this tab and this page alone. Web storage
// would not do: on file:// it is shared with other files in some browsers, and missing in others.
import { byId, reasonOf } from "./dom.js";
import { SEVERITY } from "./engine.js";
import { mayLeavePage } from "./keys.js";
/** @import { Lab } from "./engine.js" */
/** @import { ControllerBox } from "./box.js" */

export const LONGEST_LINK = 64_000; // characters; browsers and command lines all take this many
export const TOO_LARGE = "#too-large-for-a-link";
export const LEFT_BEHIND = "its scene was too large for a link, and stayed in the tab that made it. Ask for the file.";
const BETWEEN_WRITES = 400; // ms, since browsers refuse a page that writes its history too often

/**
 * @typedef {object} Entry
 * @property {string} link the work
 * @property {string} name of the scene
 * @property {boolean} isDraft whether an edit made the entry, so that later edits replace it
 * @property {string} [original] the scene as it was opened, for Revert
 * @property {string} [untrusted] the controller box's text, while its code has not been agreed to
 */

export class Address {
  #editor = byId("script", HTMLTextAreaElement);
  /** @type {Entry} the present one */
  #entry = { link: "", name: "", isDraft: false };
  /** Which opening of which scene the entry is of. */
  #scene = "";
  /** @type {Map<string, string>} by name, the last unedited form of each scene, since Undo may return to any */
  #originals = new Map();
  #written = "";
  #timer = 0;

  /**
   * @param {Lab} lab with the page's own scene open
   * @param {ControllerBox} box
   */
  constructor(lab, box) {
    this.lab = lab;
    this.box = box;
    this.#settle();
    this.home = this.#entry;
    if (location.hash) this.#follow();
    lab.ask("lab_forget_changes");
    addEventListener("popstate", () => {
      for (const dialog of document.querySelectorAll("dialog")) dialog.close(); // on a phone it would hide the change
      this.#follow();
    });
    // The end of a gesture is written at once.
    for (const type of ["pointerup", "click", "keyup", "change", "visibilitychange", "beforeunload"])
      addEventListener(type, () => this.write());
    addEventListener("keydown", (event) => mayLeavePage(event) && this.write());
    this.#editor.addEventListener("input", () => this.update());
  }

  /** Opens what the address stands for. */
  #follow() {
    const { lab, box } = this;
    /** @type {Entry | undefined} */
    const entry = (location.hash && history.state?.pendula) || undefined;
    let problem = "";
    try {
      if (location.hash === TOO_LARGE && !entry) throw new Error(LEFT_BEHIND);
      if (entry || !location.hash) this.#restore(entry ?? this.home);
      else lab.openText(location.hash, "");
      box.showScene();
      if (entry?.untrusted !== undefined) this.#editor.value = entry.untrusted;
      else if (entry) box.trust();
    } catch (failure) {
      problem = `This link could not be opened: ${reasonOf(failure).replace("in the link: ", "")}`;
      lab.tell("lab_notify", SEVERITY.error, "The link could not be opened, so this is another scene.");
    }
    this.#settle(entry);
    byId("problem", HTMLElement).textContent = problem;
    if (problem) byId("problem", HTMLElement).scrollIntoView({ block: "nearest" });
  }

  /** The lab takes a link that names its present scene as an edit of that. @param {Entry} entry */
  #restore({ link, name, original }) {
    const { lab } = this;
    const isOpen = lab.name === name && this.#originals.get(name) === original;
    if (original && (original === link || !isOpen)) lab.open(original, name);
    if (original !== link) lab.openText(link, "");
  }

  /** Takes the lab as it is for what the present entry holds. @param {Entry} [found] in it */
  #settle(found) {
    this.#entry = this.#present(found?.isDraft ?? false);
    if (found?.original) this.#originals.set(found.name, found.original);
    [this.#scene, this.#written] = this.#stamps();
  }

  /** @type {(isDraft: boolean) => Entry} */
  #present = (isDraft) => {
    const { lab, box } = this;
    const link = lab.read("lab_link");
    if (!lab.ask("lab_is_edited")) this.#originals.set(lab.name, link);
    const original = this.#originals.get(lab.name);
    return { link, name: lab.name, isDraft, original, untrusted: box.trusted ? undefined : this.#editor.value };
  };

  /** What tells one scene from another, and one state of the work from another. */
  #stamps() {
    const { lab, box } = this;
    return [`${lab.openings} ${lab.name}`, `${lab.ask("lab_revision")} ${box.trusted || `:${this.#editor.value}`}`];
  }

  /** Call it after any change. */
  update() {
    if (this.#timer || !this.write()) return;
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.update();
    }, BETWEEN_WRITES);
  }

  /**
   * Another scene makes a new entry, and so does the first edit of one; later edits replace that.
   * @param {boolean} always even if nothing has changed
   * @returns {boolean} whether there was anything to write
   */
  write(always = false) {
    this.box.showScene();
    const [scene, stamp] = this.#stamps();
    if (!always && stamp === this.#written) return false;
    const entry = this.#present(false);
    const isSameScene = scene === this.#scene;
    entry.isDraft = isSameScene && (this.#entry.isDraft || entry.link !== this.#entry.link);
    const isNew = !isSameScene || entry.isDraft !== this.#entry.isDraft;
    try {
      const address = entry.link.length > LONGEST_LINK ? TOO_LARGE : entry.link;
      history[isNew ? "pushState" : "replaceState"]({ ...history.state, pendula: entry }, "", address);
    } catch {
      return true; // refused for now, so the next write tries again
    }
    [this.#entry, this.#scene, this.#written] = [entry, scene, stamp];
    byId("problem", HTMLElement).textContent = "";
    return true;
  }
}
