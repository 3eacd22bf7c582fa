// Awaits a tick that is an hour away, and runs timers meanwhile.
const { stat } = require("node:fs/promises");
const { setTimeout } = require("node:timers/promises");
const { IdGenerator } = require(process.argv[2]);

const options = process.argv[2] === "snowmint-wasm" ? { state: "process" } : {};
const ids = new IdGenerator(`time:20,sequence:1;tick=3600s;epoch=${Date.now() - 1000}ms`, {}, options);

async function overfillTheTick() {
  for (let call = 0; call < 3; call++) await (process.argv[3] === "next" ? ids.nextAsync() : ids.batchAsync(3));
  return "it did not wait";
}

async function runTimers() {
  for (let turn = 0; turn < 10; turn++) await setTimeout(5);
  await stat(__filename);
  return "timers ran while it waited";
}

// More waits than libuv has threads, so that waits which each held one would starve the call to stat.
Promise.race([...Array.from({ length: 40 }, overfillTheTick), runTimers()]).then((outcome) => {
  process.stdout.write(`${outcome}\n`, () => process.exit());
});
