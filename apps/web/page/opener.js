// Bringing things into the page, by button, drop or paste: a scene file, a link, a room file or a recording.
import { LEFT_BEHIND, TOO_LARGE } from "./address.js";
import { byId, reasonOf } from "./dom.js";
import { SEVERITY } from "./engine.js";
import { takesText } from "./keys.js";
/** @import { Lab } from "./engine.js" */

const LARGEST_SCENE = 16 * 2 ** 20; // bytes, as in the engine

/**
 * Rooms and recordings are both tables. A room has two columns, neither of them time, and since it closes, its x cannot
 * rise all the way.
 * @param {string} start of the file
 */
function looksLikeRecording(start) {
  const fewestRows = 20;
  if (/^\s*[[{<]|#v=/.test(start) || /^(\[\w+\]\s*$|\w+\.\w+ *=)/m.test(start)) return false;
  if (/^"?(t|time)( ?[([].*?)?"?[,;\t]/im.test(start) || /([,;\t]-?\d+(\.\d+)?){40}/.test(start)) return true;
  const rows = start
    .split(/[\r\n]+/)
    .filter((line) => /^[\s"]*[-+−]?[.,]?\d/.test(line))
    .map((line) => line.trim().split([/[;\t]/, /,/].find((gap) => gap.test(line)) ?? /\s+/))
    .slice(0, -1); // the last may be cut
  const first = rows.map(([cell]) => parseFloat(cell.replace('"', "").replace(",", ".")));
  const rises = first.every((value, i) => !(value < first[i - 1]));
  return rows.length >= fewestRows && (rises || rows.every((row) => row.length !== 2));
}

export class Opener {
  /** @type {((file: File) => unknown) | undefined} takes a file that is a recording */
  onRecording;
  /** @type {(file: File) => boolean} whether to take a file for a recording, whatever it looks like */
  expectsRecording = () => false;

  /** @param {Lab} lab */
  constructor(lab) {
    this.lab = lab;
    const [picker, pasted] = [byId("file", HTMLInputElement), byId("pasted", HTMLInputElement)];
    for (const id of ["open", "open-file"]) byId(id, HTMLButtonElement).onclick = () => picker.click();
    picker.onchange = () => {
      if (picker.files?.length) this.open(picker.files[0]);
      picker.value = ""; // so that the same file can be chosen again
    };
    byId("open-own", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      if (pasted.value) this.open(new File([pasted.value], ""));
      pasted.value = "";
    };
    addEventListener("paste", (event) => {
      if (event.target === pasted || !takesText(event.target)) this.#take(event, event.clipboardData);
    });
    // On Linux the middle button pastes, but here it deletes a vertex.
    addEventListener("mouseup", (event) => event.button === 1 && !takesText(event.target) && event.preventDefault());
    addEventListener("dragover", (event) => {
      if (takesText(event.target) && !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.add("dropping");
    });
    addEventListener("dragleave", () => document.body.classList.remove("dropping"));
    addEventListener("drop", (event) => {
      document.body.classList.remove("dropping");
      if (!takesText(event.target) || event.dataTransfer?.files.length) this.#take(event, event.dataTransfer);
    });
  }

  /**
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #take(event, data) {
    if (!data || event.defaultPrevented) return;
    event.preventDefault();
    const words = data.getData("text/plain").trim();
    const file = data.files[0] ?? (words && new File([words], ""));
    if (file) this.open(file);
  }

  /** @param {File} file */
  async open(file) {
    byId("gallery", HTMLDialogElement).close();
    try {
      // Without its NULs, UTF-16 is legible enough to tell what it holds.
      const start = (await file.slice(0, 2 ** 20).text()).replaceAll("\0", "");
      const isRecording = this.expectsRecording(file) || looksLikeRecording(start);
      if (this.onRecording && isRecording) return void (await this.onRecording(file));
      if (start.trim().endsWith(TOO_LARGE)) throw new Error(LEFT_BEHIND);
      if (file.size > LARGEST_SCENE) throw new Error(`${file.name} is larger than the limit of 16 MiB`);
      this.lab.openText(new Uint8Array(await file.arrayBuffer()), file.name);
    } catch (failure) {
      this.lab.tell("lab_notify", SEVERITY.error, `Not opened: ${reasonOf(failure).replace("in the link: ", "")}`);
    }
  }
}
