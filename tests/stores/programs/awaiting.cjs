// Awaits IDs from a silent store, says when its timers have run, and then how many IDs came once the store woke.
const { stat } = require("node:fs/promises");
const { setTimeout } = require("node:timers/promises");
const { IdGenerator, Lease, Segments } = require(process.argv[2]);

const [url, source, name] = process.argv.slice(3);
const timeoutMs = 3_600_000;
const ids =
  source === "lease"
    ? new IdGenerator("standard", { worker: new Lease(url, { namespace: name, timeoutMs }) })
    : new Segments(url, name, { timeoutMs });

async function runTimers() {
  for (let turn = 0; turn < 10; turn++) await setTimeout(5);
  await stat(__filename);
  return "timers ran while it waited";
}

async function main() {
  // More waits than libuv has threads, so that waits which each held one would starve the call to stat.
  const waits = Promise.all(Array.from({ length: 40 }, (_, at) => (at % 2 ? ids.nextAsync() : ids.batchAsync(2))));
  console.log(await Promise.race([waits.then(() => "it did not wait"), runTimers()]));
  console.log(String(new Set((await waits).flat()).size));
}

main();
