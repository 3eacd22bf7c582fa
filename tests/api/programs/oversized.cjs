// Passes an oversized value for each argument of each public call. The second argument names the value. It prints each
// call's error, as [code, message], and by how many bytes the process's peak memory grew meanwhile.
const { createHash } = require("node:crypto");
const snowmint = require(process.argv[2]);

const SIZE = 128_000_000;
const [ID, TIME, LATER] = ["175928847299117063", "2026-06-01T00:00:00Z", "2026-06-02T00:00:00Z"];
const UUID = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
const URL = `sqlite://${process.env.SNOWMINT_STATE_DIR}/ids.db`;

const NEVER_REACH_RUST = ["Decoded", "SnowmintError", "jsonReplacer"];
if (process.argv[2] === "snowmint-wasm") NEVER_REACH_RUST.push("Backfill", "Lease", "Segments", "hostOrdinal");

// Valid arguments for every call that takes any.
const ARGUMENTS = {
  __proto__: null,
  Backfill: ["standard", { worker: 1 }],
  "Backfill.next": [TIME],
  IdCodec: ["ord", ["k".repeat(32)], { kind: "int" }],
  "IdCodec.decode": ["ord_0000000000001"],
  "IdCodec.encode": [ID],
  "IdCodec.isValid": ["ord_0000000000001"],
  IdGenerator: ["standard", { worker: 1 }, { borrowMs: 0 }],
  "IdGenerator.withFields": [{ worker: 2 }],
  Layout: ["standard"],
  "Layout.bounds": [TIME, LATER],
  "Layout.compose": [TIME, { worker: 1, sequence: 0 }],
  "Layout.decode": [ID],
  "Layout.decodeMany": [[ID], { columns: ["worker"] }],
  "Layout.infer": [[ID], [TIME]],
  "Layout.sql": ["id", "duckdb", { part: "worker" }],
  "Layout.isValid": [ID],
  "Layout.unixMs": [ID],
  Lease: [URL, { namespace: "ids" }],
  Segments: [URL, "order", { timeoutMs: 1 }],
  batch: [1],
  batchArray: [1],
  batchAsync: [1],
  decodeMany: [[UUID], "uuid", { columns: ["unixMs"] }],
  decodeObjectId: ["507f1f77bcf86cd799439011", { legacy: false }],
  decodeTypeid: ["user_01h455vb4pex5vsknk084sn02q"],
  decodeUlid: [UUID],
  decodeUuid: [UUID],
  formatId: [ID, "hex"],
  hostOrdinal: ["web-3"],
  identify: [ID],
  inferLayout: [[ID], [TIME]],
  isUuid: [UUID],
  layoutSql: ["standard", "id", "duckdb", { part: "worker" }],
  nanoid: [8, { alphabet: "abc" }],
  objectId: [{ legacy: false }],
  objectIdBounds: [TIME, LATER],
  parseId: [ID, "decimal"],
  repairTimestamp: ["1970-01-18T08:24:34.940Z"],
  timeFits: [TIME],
  toDate: [1499074940, "s"],
  typeid: ["user"],
  ulid: [TIME],
  ulidBounds: [TIME, LATER],
  uuid1: [{ node: 1 }],
  uuid2: ["person", 1, { node: 1 }],
  uuid3: ["dns", "example.com"],
  uuid5: ["dns", "example.com"],
  uuid6: [{ node: 1 }],
  uuid7: [TIME],
  uuid7Bounds: [TIME, LATER],
  uuid8: [UUID],
};

// The text shares no memory with its Buffer, which is kept so that a later copy would raise the peak.
const ONES = process.argv[3] === "text" && Buffer.alloc(SIZE, "1");
const VALUES = {
  text: () => ONES.toString("latin1"),
  bytes: () => Buffer.alloc(SIZE, 0xff),
  integer: () => -1n << BigInt(8 * SIZE),
};

function* functions() {
  for (const [name, value] of Object.entries(snowmint)) {
    if (typeof value !== "function" || NEVER_REACH_RUST.includes(name)) continue;
    if (/^[a-z]/.test(name)) {
      yield [name, value, value.length];
      continue;
    }
    yield [name, (...args) => new value(...args), value.length];
    const instance = new value(...ARGUMENTS[name]);
    for (let owner = value.prototype; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
      for (const [key, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
        if (method && key !== "constructor") yield [`${name}.${key}`, method.bind(instance), method.length];
      }
    }
  }
}

/** The value in place of a valid argument, and inside it. */
function* placings(valid, value) {
  if (Array.isArray(valid)) yield ["item", [value]];
  else if (typeof valid === "object") {
    yield ["value", { ...valid, [Object.keys(valid)[0]]: value }];
    yield ["key", new Map([[value, 1]])];
  }
  yield ["whole", value];
}

function* inEveryArgument(value) {
  for (const [name, call, arity] of functions()) {
    const valid = ARGUMENTS[name] ?? ARGUMENTS[name.split(".")[1]] ?? [];
    if (arity > 0 && valid.length === 0) throw new Error(`add ${name} to ARGUMENTS`);
    for (const index of valid.keys()) {
      for (const [place, given] of placings(valid[index], value)) {
        const parameter = /^uuid[35]$/.test(name) && index === 1 ? "name" : index;
        yield [`${name}(${parameter}) ${place}`, () => call(...valid.with(index, given))];
      }
    }
  }
}

function collectionsOfAnySize() {
  const layout = new snowmint.Layout("standard");
  const columns = Array(1_000_000).fill("worker");
  const many = columns.slice(0, 200_000).map((name, index) => [name + index, 1]);
  const [object, map] = [Object.fromEntries(many), new Map(many)];
  const vast = new Proxy([], { get: (target, key) => (key === "length" ? 2 ** 50 : target[key]) });
  return Object.entries({
    "many columns": () => layout.decodeMany([1], { columns }),
    "sparse columns": () => layout.decodeMany([1], { columns: Array(2 ** 32 - 1) }),
    "vast IDs": () => layout.decodeMany(vast),
    "vast UUIDs": () => snowmint.decodeMany(vast, "uuid"),
    "many fields": () => layout.compose(TIME, object),
    "a Map of many fields": () => new snowmint.IdGenerator(layout, map),
    "an array of fields": () => layout.compose(TIME, columns),
    "many options": () => new snowmint.IdGenerator(layout, { worker: 1 }, object),
  });
}

/** What versions 3 and 5 must be made from, if the value is a name. */
function digests(value) {
  if (value === undefined || typeof value === "bigint") return null;
  const namespace = snowmint.NAMESPACE_DNS.replaceAll("-", "");
  return ["md5", "sha1"].map((hash) => createHash(hash).update(namespace, "hex").update(value).digest("hex"));
}

async function outcome(call) {
  try {
    return ["accepted", String(await call()).slice(0, 80)];
  } catch (error) {
    if (error instanceof snowmint.SnowmintError) return [error.code, error.message];
    throw error;
  }
}

async function main(kind) {
  const value = VALUES[kind]?.();
  const cases = kind === "collections" ? collectionsOfAnySize() : [...inEveryArgument(value)];
  const [outcomes, peakKib] = [{}, process.resourceUsage().maxRSS];
  for (const [name, call] of cases) outcomes[name] = await outcome(call);
  const grown = (process.resourceUsage().maxRSS - peakKib) * 1024;
  console.log(JSON.stringify({ outcomes, grown, digests: digests(value) }));
}

main(process.argv[3]);
