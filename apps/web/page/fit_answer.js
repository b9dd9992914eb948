// What a fit found: the values with their errors, what those rest on, and the warnings.
import { make } from "./dom.js";
import { READING_OPTIONS } from "./fit_reading.js";

/**
 * @typedef {{ label: string, text: string, note: string }} Finding
 * @typedef {{ scene: string, times: Float64Array, start: { t: number } }} FittedMotion
 * @typedef {FittedMotion & { findings: Finding[], remarks: string[], warnings: string[] }} Answer
 * @typedef {{ key: string, label: string }} KeyLabel
 */

/**
 * A sentence of the library's, with its keys and options called what the panel calls them.
 * @param {string} words
 * @param {KeyLabel[]} keys
 */
export function sentence(words, keys) {
  const labels = new Map([
    ["`free`", "Free"],
    ...Object.entries(READING_OPTIONS).map(([name, { label }]) => /** @type {const} */ ([`\`${name}\``, label])),
    ...keys.map(({ key, label }) => /** @type {const} */ ([key, label])),
  ]);
  const opening = words.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return opening.split(/(`[a-z-]+`|\b[a-z]+\.[a-z_]+(?:\.\d+)?)/).map((part) => {
    const label = labels.get(part);
    return label ? make("b", {}, label) : part;
  });
}

/**
 * @param {Answer} answer
 * @param {KeyLabel[]} keys
 * @param {(warning: string) => Node[]} remedies gives the buttons that act on a warning
 */
export function describeAnswer({ findings, remarks, warnings }, keys, remedies) {
  const values = findings.map(({ label, text, note }) =>
    make("div", {}, make("dt", {}, label), make("dd", {}, text, make("small", {}, note))),
  );
  const cautions = warnings.map((words) => make("li", {}, ...sentence(words, keys), ...remedies(words)));
  return [
    make("dl", { className: "fit-findings" }, ...values),
    make("ul", { className: "fit-warnings", ariaLabel: "Warnings" }, ...cautions),
    make("ul", { className: "fit-account" }, ...remarks.map((words) => make("li", {}, ...sentence(words, keys)))),
  ];
}
