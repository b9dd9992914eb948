// Samples shares of the explorer's picture in an engine of its own. The first message brings the engine.
import { Engine, STATUS } from "./engine.js";

/** @type {Promise<Engine> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  try {
    const engine = await (started ??= Engine.load(data.engine));
    if (!data.share) return;
    engine.share().set(data.share);
    if (engine.invoke("page_sample_share", data.scene) !== STATUS.ok) throw engine.failure();
    data.share.set(engine.share());
    postMessage(data.share, { transfer: [data.share.buffer] });
  } catch {
    postMessage(undefined);
  }
});
