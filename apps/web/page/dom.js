// Small helpers for the document. Text only ever enters it as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Leaves unchanged text alone, so that a selection survives and a screen reader does not repeat it.
 * @param {Element} node
 * @param {string} words
 */
export function setText(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

/**
 * Makes these the children, without moving those that stay: moving one would end its drag or take its focus.
 * @param {Element} parent
 * @param {Element[]} wanted
 */
export function setChildren(parent, wanted) {
  for (const child of [...parent.children]) if (!wanted.includes(child)) child.remove();
  wanted.forEach((child, i) => {
    if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
  });
}

/**
 * @template T
 * @param {Map<string, T>} cache
 * @param {string} key
 * @param {() => T} create
 */
export function cached(cache, key, create) {
  const found = cache.get(key) ?? create();
  cache.set(key, found);
  return found;
}

/** @param {string} id of a script element that holds data */
export const embeddedText = (id) => byId(id, HTMLScriptElement).text;

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {string} id of a script element that holds base64 */
export const embeddedBytes = (id) => bytesOf(embeddedText(id));

/** Chromium's toBlob waits for idle time, which can take seven seconds. @param {HTMLCanvasElement} canvas */
export const pngOf = (canvas) => new Blob([bytesOf(canvas.toDataURL().split(",")[1])], { type: "image/png" });

/**
 * @param {string} name
 * @param {Blob} contents
 */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} failure */
export const reasonOf = (failure) => (failure instanceof Error ? failure.message : String(failure));
