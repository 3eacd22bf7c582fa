// Makes random calls on one source, and reports the beginning and the end of each as a line of JSON.
// It exits when stdin closes. issue_and_report.py is its twin.
const { createHash } = require("node:crypto");
const { writeSync } = require("node:fs");
const { setTimeout: pause } = require("node:timers/promises");
const { IdGenerator, Lease, Segments, SnowmintError } = require(process.argv[2]);

const LONGEST_PAUSE_MS = 30;
// After an error or a reopening. It is long enough for a rival to take the worker that was given back.
const REST_MS = 250;
const STDOUT = 1;

const plan = JSON.parse(process.argv[3]);

// Math.random takes no seed.
let draws = 0;
const randomBelow = (limit) => createHash("sha256").update(`${plan.seed}/${draws++}`).digest().readUInt32LE() % limit;

function openSource() {
  if (plan.kind === "segments") return new Segments(plan.url, plan.name, { timeoutMs: plan.timeout_ms });
  const options = { namespace: plan.name, range: plan.range, ttlMs: plan.ttl_ms, timeoutMs: plan.timeout_ms };
  return new IdGenerator(plan.layout, { worker: plan.kind === "lease" ? new Lease(plan.url, options) : 1 });
}

let source = openSource();

function reopen() {
  const old = source;
  source = openSource();
  old.close();
  return [];
}

const methods = Object.entries({
  next: () => [source.next()],
  next_string: () => [source.nextString()],
  next_async: async () => [await source.nextAsync()],
  batch: (count) => source.batch(count),
  batch_array: (count) => source.batchArray(count),
  batch_async: (count) => source.batchAsync(count),
});

// One short write to a pipe is atomic, so a kill can't break a line.
function report(event, details) {
  const at = Number(process.hrtime.bigint()) / 1e9;
  writeSync(STDOUT, `${JSON.stringify({ event, pid: process.pid, at, ...details })}\n`);
}

// Gives the milliseconds to pause afterwards.
async function makeACall() {
  const reopens = randomBelow(plan.calls_per_reopen) === 0;
  const [method, call] = reopens ? ["reopen", reopen] : methods[randomBelow(methods.length)];
  const count = method.startsWith("batch") ? 1 + randomBelow(plan.largest_batch) : 1;
  report("begin", { method, count });
  try {
    // The soak's IDs are all below 2^53, so numbers hold them exactly.
    report("end", { ids: Array.from(await call(count), Number) });
  } catch (error) {
    if (!(error instanceof SnowmintError)) throw error;
    report("end", { code: error.code, names_advance: error.message.includes("segments advance") });
    return REST_MS;
  }
  return reopens ? REST_MS : randomBelow(LONGEST_PAUSE_MS);
}

async function main() {
  process.stdin.resume();
  while (!process.stdin.readableEnded) await pause(await makeACall());
}

main();
