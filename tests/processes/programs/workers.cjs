// The primary and four workers issue at the same time. A worker that is refused prints the error's code.
// Arguments: the folder for the IDs, the kind of worker (cluster or threads), and the state.
const cluster = require("node:cluster");
const { once } = require("node:events");
const { writeFileSync, writeSync } = require("node:fs");
const { join } = require("node:path");
const { Worker, isMainThread, parentPort, threadId } = require("node:worker_threads");
const { IdGenerator } = require("snowmint");

const [folder, kind, state] = process.argv.slice(2);

function issue() {
  try {
    const ids = new IdGenerator("standard", { worker: 1 }, { state });
    const issued = BigInt64Array.from({ length: 100_000 }, () => ids.next());
    writeFileSync(join(folder, `${process.pid}-${threadId}.ids`), issued);
  } catch (error) {
    writeSync(1, `${error.code ?? error}\n`);
  }
}

const tell = (peer, message) => (kind === "cluster" ? peer.send(message) : peer.postMessage(message));

async function primary() {
  const start = () => (kind === "cluster" ? cluster.fork() : new Worker(__filename, { argv: [folder, kind, state] }));
  const workers = Array.from({ length: 4 }, start);
  await Promise.all(workers.map((each) => once(each, "message")));
  for (const each of workers) tell(each, "go");
  issue();
}

async function worker() {
  const parent = parentPort ?? process;
  tell(parent, "ready");
  await once(parent, "message");
  issue();
  cluster.worker?.disconnect();
}

if (cluster.isPrimary && isMainThread) primary();
else worker();
