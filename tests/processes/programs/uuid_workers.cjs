// The main thread and four worker threads make IDs together. Arguments: the package, and the function's name.
const { once } = require("node:events");
const { Worker, isMainThread, parentPort } = require("node:worker_threads");

const argv = process.argv.slice(2);
const make = require(argv[0])[argv[1]];
const run = () => Array.from({ length: 5000 }, () => make());

async function main() {
  const workers = Array.from({ length: 4 }, () => new Worker(__filename, { argv }));
  const hear = () => Promise.all(workers.map(async (worker) => (await once(worker, "message"))[0]));
  await hear();
  for (const worker of workers) worker.postMessage("go");
  console.log(JSON.stringify([run(), ...(await hear())]));
}

if (isMainThread) main();
else parentPort.once("message", () => parentPort.postMessage(run())).postMessage("ready");
