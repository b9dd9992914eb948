// Keeps an open recording and its form in the tab's history entry, beside the lab's work, so that Reload finds them.

/**
 * @typedef {Record<string, string>} Typed what is in some fields, by their names
 * @typedef {object} KeptFit
 * @property {{ name: string, scene: string, options: Typed, free: string[], values: Typed, errors: Typed }} request
 * @property {Uint8Array<ArrayBuffer>} bytes of the recording
 * @property {string} model what the request's scene is called
 */

const LARGEST_KEPT = 1e6; // bytes; every write of the history copies them

/** @returns {KeptFit | undefined} */
export const keptFit = () => history.state?.fit;

/** @param {KeptFit} [work] or nothing, to forget it */
export function keepFit(work) {
  const fit = work?.bytes.length && work.bytes.length <= LARGEST_KEPT ? work : undefined;
  try {
    if (fit || keptFit()) history.replaceState({ ...history.state, fit }, "");
  } catch {
    // Refused for now, so the next change tries again.
  }
}
