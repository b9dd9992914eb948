// Reads and fits recordings away from the page, in an engine of its own. It answers a job with its progress, and then
// with a result or a failure.
import { Engine } from "./engine.js";
import { readRecord, writeRecord } from "./fit_records.js";

/** @type {Promise<Engine> | undefined} */
let started;

/**
 * @param {Engine} engine
 * @param {{ job: string, request: object, bytes: Uint8Array }} message
 */
function work(engine, { job, request, bytes }) {
  const { call } = engine;
  const asked = writeRecord(engine, request);
  const found = engine.invoke(job, asked, bytes, bytes.length);
  const result = found && readRecord(engine, found);
  call.pnd_result_free(asked);
  call.pnd_result_free(found);
  if (!found) throw engine.failure();
  return result;
}

addEventListener("message", async ({ data }) => {
  try {
    const engine = await (started ??= Engine.load(data.engine));
    engine.progress = (progress) => postMessage({ progress });
    postMessage({ result: work(engine, data) });
  } catch (failure) {
    postMessage({ failure: failure instanceof Error ? failure.message : String(failure) });
  }
});
