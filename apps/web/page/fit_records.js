// The library's results as JavaScript values and back, which is how they pass between the page and the fit's worker.
/** @import { Engine } from "./engine.js" */

/** Values of pnd_kind. */
const KIND = { numbers: 1, boolean: 2, text: 3, list: 4 };

/**
 * An array of numbers comes flat, as a Float64Array.
 * @param {Engine} engine
 * @param {number} address of a pnd_result
 * @returns {unknown}
 */
export function readRecord(engine, address) {
  const { call } = engine;
  const kind = call.pnd_result_kind(address);
  if (kind === KIND.text) return engine.string(call.pnd_result_text(address, 0));
  if (kind === KIND.boolean) return Boolean(call.pnd_result_number(address, 0));
  if (kind === KIND.numbers) {
    const count = call.record_array_size(address);
    if (count < 0) return call.pnd_result_number(address, 0);
    return new Float64Array(engine.memory.buffer, call.pnd_result_numbers(address, 0, 0) >>> 0, count).slice();
  }
  const items = Array.from({ length: call.pnd_result_count(address) }, (_, i) => call.pnd_result_item(address, i));
  if (kind === KIND.list) return items.map((item) => readRecord(engine, item));
  return Object.fromEntries(items.map((item) => [engine.string(call.pnd_result_name(item)), readRecord(engine, item)]));
}

/**
 * @param {Engine} engine
 * @param {number} address of a record or a list
 * @param {object} fields
 */
function addFields(engine, address, fields) {
  for (const [field, value] of Object.entries(fields)) {
    const name = Array.isArray(fields) ? 0 : field;
    if (typeof value === "string") {
      engine.invoke("record_add_text", address, name, value);
    } else if (value instanceof Float64Array) {
      const numbers = engine.invoke("result_add_vector", address, name, 0, value.length) >>> 0;
      if (numbers) new Float64Array(engine.memory.buffer, numbers, value.length).set(value);
    } else if (typeof value === "object") {
      const add = Array.isArray(value) ? "result_add_list" : "result_add_record";
      addFields(engine, engine.invoke(add, address, name), value);
    } else {
      engine.invoke("result_add_number", address, name, Number(value));
    }
  }
}

/**
 * Gives the address of a new pnd_result. Free it with pnd_result_free.
 * @param {Engine} engine
 * @param {object} fields
 */
export function writeRecord(engine, fields) {
  const address = engine.call.result_create();
  addFields(engine, address, fields);
  if (address && !engine.call.result_failed(address)) return address;
  engine.call.pnd_result_free(address);
  throw new Error("out of memory");
}
