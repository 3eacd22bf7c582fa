// Prints what becomes of a lease that two generators share, in a namespace with one worker to spare.
const { inspect } = require("node:util");
const { IdGenerator, Lease, Segments } = require(process.argv[2]);

const [url, namespace] = process.argv.slice(3);
const layout = "time:41,kind:2,worker:8,sequence:12;tick=1ms;epoch=2020-01-01";
const newLease = () => new Lease(url, { namespace, range: [7, 7], ttlMs: 120_000, timeoutMs: 1000 });

function isFree() {
  const lease = newLease();
  try {
    new IdGenerator(layout, { kind: 0, worker: lease }).next();
    return true;
  } catch (error) {
    if (!error.message.includes("full")) throw error;
    return false;
  } finally {
    lease.close();
  }
}

const lease = newLease();
const first = new IdGenerator(layout, { kind: 0, worker: lease });
const second = new IdGenerator(layout, { kind: 0, worker: lease });
const generators = [first, second, first.withFields({ kind: 1 })];
const issued = [];
const free = { beforeUse: isFree() };
const endings = {
  leaseClosed: () => lease.close(),
  generatorClosed: () => second.close(),
  leaseDisposed: () => lease[Symbol.dispose](),
  generatorDisposed: () => first[Symbol.dispose](),
};
for (const [name, end] of Object.entries(endings)) {
  for (let turn = 0; turn < 1000; turn++) issued.push(...generators.map((ids) => ids.next()));
  free.inUse ??= isFree();
  end();
  free[name] = isFree();
}

const shown = [lease, first, new Segments(url, "order")]
  .flatMap((value) => [String(value), JSON.stringify(value), inspect(value, { showHidden: true, depth: 9 })])
  .join("\n");
console.log(JSON.stringify({ free, distinct: new Set(issued).size, shown }));
