// Prints by how many bytes memory grows over a million generators that each issue one ID.
const { setImmediate } = require("node:timers/promises");
const { IdGenerator } = require(process.argv[2]);

const options = process.argv[2] === "snowmint-wasm" ? { state: "process" } : {};

async function memoryAfter(count) {
  for (let request = 0; request < count; request++) {
    new IdGenerator("standard", { worker: request % 1024 }, options).next();
    // As in a server, the event loop turns now and then, which is when finalizers run.
    if (request % 1000 === 0) await setImmediate();
  }
  globalThis.gc();
  await setImmediate();
  return process.memoryUsage.rss();
}

async function main() {
  const warm = await memoryAfter(100_000);
  console.log((await memoryAfter(1_000_000)) - warm);
}

main();
