// Prints IDs, one a line, as the JSON request in its argument asks.
const { existsSync, writeSync } = require("node:fs");
const { IdGenerator, Lease, Segments } = require("snowmint");

const request = JSON.parse(process.argv[2]);
const { layout, store, tag, namespace, worker, gate, timeout_ms: timeoutMs, borrow_ms: borrowMs } = request;

function source() {
  if (tag) return new Segments(store, tag, { timeoutMs });
  if (store) return new IdGenerator(layout, { worker: new Lease(store, { namespace, timeoutMs }) });
  return new IdGenerator(layout, { worker }, { borrowMs });
}

const ids = source();
const print = (length) => writeSync(1, Array.from({ length }, () => `${ids.next()}\n`).join(""));

let left = request.count;
if (gate) {
  print(1);
  left -= 1;
  while (!existsSync(gate)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
}
for (; left > 0; left -= 1000) print(Math.min(left, 1000));
