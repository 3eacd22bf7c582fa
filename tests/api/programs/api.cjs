// Types, JSON and errors of the named package.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { inspect } = require("node:util");
const snowmint = require(process.argv[2]);
const { IdGenerator, Layout, SnowmintError, jsonReplacer } = snowmint;

const hasAddon = process.argv[2] === "snowmint";
const ID = "175928847299117063";
const generator = (options) =>
  new IdGenerator("standard", { worker: 1 }, { clock: () => 1_800_000_000_000, ...options });
const throughJson = (value) => JSON.parse(JSON.stringify(value));

test("IDs come as bigint, string, Array and BigInt64Array", async () => {
  const ids = generator();
  assert.equal(typeof ids.next(), "bigint");
  assert.equal(typeof ids.nextString(), "string");
  assert.ok(Array.isArray(ids.batch(2)));
  assert.ok(Array.isArray(await ids.batchAsync(2)));
  assert.ok(ids.batchArray(2) instanceof BigInt64Array);
  assert.ok(ids.nextAsync() instanceof Promise);
  assert.ok(ids.layout instanceof Layout);
  assert.ok(ids.withFields({ worker: 2 }) instanceof IdGenerator);
});

test("a batch is not changed by later calls", () => {
  const ids = generator({ borrowMs: 1000 });
  const batch = ids.batchArray(100);
  const copy = [...batch];
  // Large enough to make wasm memory grow, which detaches any view of it.
  ids.batchArray(1_000_000);
  assert.deepEqual([...batch], copy);
});

test("JSON.stringify writes a decoded ID as a string", () => {
  const { id, unixMs, time, fields } = throughJson(new Layout("discord").decode(ID));
  assert.deepEqual([id, unixMs, time], [ID, 1462015105796, "2016-04-30T11:18:25.796Z"]);
  assert.deepEqual(fields, { worker: 1, process: 0, sequence: 7 });
});

test("JSON.stringify writes a layout as its spec", () => {
  const layout = new Layout("discord");
  assert.equal(throughJson(layout), String(layout));
});

test("jsonReplacer writes every bigint as a string and changes nothing else", () => {
  const value = { id: BigInt(ID), list: [1n], count: 2, nothing: null };
  assert.deepEqual(JSON.parse(JSON.stringify(value, jsonReplacer)), { id: ID, list: ["1"], count: 2, nothing: null });
  assert.equal(JSON.stringify(BigInt(ID), jsonReplacer), `"${ID}"`);
});

test("loading the package leaves BigInt's prototype alone", () => {
  assert.throws(() => JSON.stringify(1n), TypeError);
});

test("an error is an Error with a name, a code and the caller in its stack", () => {
  assert.throws(
    () => new Layout("standard").decode("12ab"),
    (error) => {
      assert.ok(error instanceof SnowmintError && error instanceof Error);
      assert.deepEqual([error.name, error.code], ["SnowmintError", "invalid_id"]);
      return error.stack.includes(__filename);
    },
  );
});

test("an async call rejects and never throws", async () => {
  await assert.rejects(generator().batchAsync(-1), { code: "invalid_option" });
  await assert.rejects(generator({ clock: () => 0 }).nextAsync(), { code: "layout_expired" });
});

test("messages spell names as JavaScript does", () => {
  assert.throws(() => new Layout("standard").decode(2 ** 60), { code: "unsafe_number", message: /allowRounded/ });
  assert.throws(() => generator({ max_rollback_ms: 5 }), { code: "invalid_option", message: /maxRollbackMs/ });
});

test("objects that throw when looked at are refused, however often", () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const detached = new Uint8Array(16);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const layout = new Layout("standard");
  for (let round = 0; round < 2000; round++) {
    for (const value of [proxy, detached]) assert.throws(() => layout.decode(value), { code: "invalid_id" });
  }
  assert.equal(layout.decode("7").fields.sequence, 7);
});

test("an option that is undefined has its default", () => {
  assert.equal(generator({ borrowMs: undefined, sequenceStart: undefined }).next(), generator().next());
});

test("an invalid Date is not a time", () => {
  assert.throws(() => new Layout("standard").bounds(new Date(NaN), new Date()), { code: "invalid_time" });
});

test("undefined, a symbol and a function are not IDs", () => {
  for (const value of [undefined, Symbol("id"), () => 1, Object.create(null)]) {
    assert.throws(() => new Layout("standard").decode(value), { code: "invalid_id" });
  }
});

test("an exception from the clock reaches the caller, and the generator goes on", () => {
  const readings = [1_800_000_000_000];
  const ids = generator({ clock: () => readings.pop().valueOf() });
  const first = ids.next();
  assert.throws(() => ids.next(), TypeError);
  readings.push(1_800_000_000_000);
  assert.equal(ids.next(), first + 1n);
});

test("JSON.stringify works on decoded UUIDs and ObjectIds, repairs, fits and readings", () => {
  const time = "2023-11-14T22:13:20.000Z";
  assert.equal(throughJson(snowmint.decodeUuid(snowmint.uuid7(time))).time, time);
  assert.equal(throughJson(snowmint.decodeUuid(snowmint.uuid1({ node: 2 ** 48 - 1 }))).node, 2 ** 48 - 1);
  assert.equal(throughJson(snowmint.decodeObjectId("6553f100a1b2c3d4e5f60718", { legacy: true })).time, time);
  assert.equal(throughJson(snowmint.repairTimestamp("1700000000000s")).earliest, time);
  assert.equal(throughJson(snowmint.timeFits(time)).signedInt, true);
  assert.equal(throughJson(snowmint.identify(BigInt(ID)))[0].id, ID);
});

test("a reading's fields keep the names that they have in Python", () => {
  assert.deepEqual(Object.keys(snowmint.identify(snowmint.uuid1())[0].fields), ["version", "node", "clock_seq"]);
});

test("an undefined namespace, as from a misspelt constant, is not taken for no namespace", () => {
  assert.throws(() => snowmint.uuid3(snowmint.NAMESPACE_DSN, "a"), SnowmintError);
});

test("an invalid Date does not make uuid7 fall back on the clock", () => {
  assert.throws(() => snowmint.uuid7(new Date(NaN)), { code: "invalid_time" });
  assert.throws(() => snowmint.uuid7({ time: new Date(NaN) }), { code: "invalid_time" });
});

test("an array of wider numbers is not taken for bytes", () => {
  assert.throws(() => snowmint.uuid5(snowmint.NAMESPACE_DNS, Uint16Array.of(256)), { code: "invalid_field" });
});

test("unixMs refuses a misspelt option, whatever the ID, and takes the one that its message names", () => {
  const layout = new Layout("discord");
  for (const id of [ID, BigInt(ID), Number(ID)]) {
    assert.throws(() => layout.unixMs(id, { alowRounded: true }), {
      code: "invalid_option",
      message: /`allowRounded`/,
    });
    assert.equal(layout.unixMs(id, { allowRounded: true }), 1462015105796);
    assert.throws(() => layout.unixMs(id, { allowRounded: "yes" }), { code: "invalid_option" });
  }
});

/** A time that only `valueOf` gives away, with nothing that `for…in` shows. */
class HiddenTime {
  #ms = 1e12;
  valueOf() {
    return this.#ms;
  }
}

test("a time of an unknown library is refused, and never dated now", () => {
  const times = [new HiddenTime(), Object.assign(new HiddenTime(), { $d: new Date(1e12) }), { valueOf: () => 1e12 }];
  for (const [make, decode] of [
    [snowmint.uuid7, snowmint.decodeUuid],
    [snowmint.ulid, snowmint.decodeUlid],
  ]) {
    for (const time of times) {
      assert.throws(() => make(time), { code: "invalid_time", message: /a valid Date/ });
      assert.throws(() => make({ time }), { code: "invalid_time" });
      assert.equal(decode(make(new Date(+time))).unixMs, 1e12);
    }
  }
});

const discord = new Layout("discord");
const OBJECT_ID = "507f1f77bcf86cd799439011";
const STORE = `sqlite://${process.env.SNOWMINT_STATE_DIR}/ids.db`;
/** Each call that has options, with the name of one. */
const WITH_OPTIONS = [
  ["node", snowmint.uuid1],
  ["node", (options) => snowmint.uuid2("org", 1, options)],
  ["node", snowmint.uuid6],
  ["time", snowmint.uuid7],
  ["time", snowmint.ulid],
  ["size", snowmint.nanoid],
  ["legacy", snowmint.objectId],
  ["legacy", (options) => snowmint.decodeObjectId(OBJECT_ID, options)],
  ["columns", (options) => snowmint.decodeMany([OBJECT_ID], "objectid", options)],
  ["columns", (options) => discord.decodeMany([ID], options)],
  ["allowRounded", (options) => discord.unixMs(ID, options)],
  ["part", (options) => discord.sql("id", "duckdb", options)],
  ["kind", (options) => snowmint.IdCodec.plain("ord", options)],
  ["borrowMs", (options) => new IdGenerator("standard", { worker: 1 }, options)],
  ["worker", (fields) => generator().withFields(fields)],
  ...(hasAddon ? [["namespace", (options) => new snowmint.Lease(STORE, options)]] : []),
  ...(hasAddon ? [["stride", (options) => new snowmint.Segments(STORE, "order", options)]] : []),
];

test("no call ignores options that are misspelt or of an unknown type", () => {
  class Misspelt {
    get misspelt() {
      return true;
    }
  }
  const misspelt = [{ misspelt: true }, Object.create({ misspelt: true }), new Map([["misspelt", 1]]), new Misspelt()];
  const unknown = [new HiddenTime(), Promise.resolve({}), new Set([1]), new URL("a:b"), new Date(NaN), () => 1, true];
  for (const [name, call] of WITH_OPTIONS) {
    for (const options of [...misspelt, ...unknown, name]) {
      assert.throws(() => call(options), { code: /^invalid_(option|time|field)$/ }, `${call} took ${inspect(options)}`);
    }
  }
});

test("a format that is always dated now refuses a time", () => {
  for (const make of [snowmint.uuid1, snowmint.uuid6, snowmint.objectId, (time) => snowmint.typeid("user", time)]) {
    for (const time of [new Date(1e12), 1e12]) assert.throws(() => make(time), { code: "invalid_option" });
  }
});

test("options are read from a class's getters, a prototype and a Map", () => {
  class Options {
    get time() {
      return new Date(1e12);
    }
  }
  assert.equal(snowmint.decodeUuid(snowmint.uuid7(new Options())).unixMs, 1e12);
  assert.equal(snowmint.IdCodec.plain("user", Object.create({ kind: "uuid" })).kind, "uuid");
  assert.deepEqual(Object.keys(discord.decodeMany([ID], new Map([["columns", ["worker"]]]))), ["worker"]);
});

test("an option that is given twice is refused", () => {
  assert.throws(() => snowmint.nanoid(5, { size: 6 }), { code: "invalid_option" });
  assert.throws(() => snowmint.nanoid({ alphabet: "ab" }, "cd"), { code: "invalid_option" });
  assert.equal(snowmint.nanoid(5, { size: undefined }).length, 5);
});

test("a surplus argument that may be a zone or an epoch is refused", () => {
  const days = ["2026-06-01", "2026-06-02"];
  const ranges = [discord.bounds, snowmint.uuid7Bounds, snowmint.ulidBounds, snowmint.objectIdBounds];
  for (const call of [
    (...surplus) => new Layout("twitter", ...surplus),
    (...surplus) => snowmint.toDate(1e9, "s", ...surplus),
    ...ranges.map((bounds) => bounds.bind(null, ...days)),
  ]) {
    assert.throws(() => call({ epoch: "2020-01-01" }), { code: "invalid_option", message: /drop the last/ });
    assert.ok(call());
  }
  assert.throws(() => new Layout("standard", 1420070400), { message: /drop the last/ });
  assert.throws(() => [new Date()].map(generator().next), { code: "invalid_option", message: /Backfill/ });
  assert.throws(() => Layout.infer([], [], { zone: "+08:00" }), { message: /drop the last/ });
});

test("a getter that makes calls of its own doesn't disturb the call that reads it", () => {
  const noisy = (value) => (snowmint.decodeUuid(snowmint.uuid7()), discord.decode("7"), value);
  assert.equal(String(discord.decode({ toBigInt: () => noisy(BigInt(ID)) }).id), ID);
  const fields = {
    worker: 1,
    get process() {
      return noisy("0");
    },
    sequence: 7,
  };
  assert.equal(String(discord.compose("2016-04-30T11:18:25.796Z", fields)), ID);
  const ids = generator({ clock: () => noisy(1_800_000_000_000) });
  assert.equal(ids.layout.decode(ids.next()).fields.worker, 1);
});

test("the longest text that identify takes gives all its readings", () => {
  const numbers = Array.from({ length: 186 }, (_, index) => String(1_499_074_940 + index));
  for (const texts of [numbers, numbers.slice(0, 107).map((number) => `${number}12345678`)]) {
    assert.deepEqual([...new Set(snowmint.identify(texts.join(" ")).map(({ id }) => id))].sort(), texts);
  }
});

test(
  "decodeMany keeps nothing in Rust",
  { skip: process.argv[2] !== "snowmint-wasm" && "only wasm's memory shows it" },
  () => {
    const reservedAfter = (calls) => {
      for (let call = 0; call < calls; call++) discord.decodeMany([]);
      return process.memoryUsage().external - process.memoryUsage().arrayBuffers;
    };
    const warm = reservedAfter(1_000);
    assert.ok(reservedAfter(300_000) - warm < 1_000_000);
  },
);

test("a replaced clock or random source that calls snowmint gives an error or a whole ID", (context) => {
  for (const [owner, name] of [
    [Date, "now"],
    [crypto, "getRandomValues"],
  ]) {
    const { [name]: original } = owner;
    const { mock } = context.mock.method(
      owner,
      name,
      (...args) => (snowmint.parseId("7"), snowmint.formatId(7, "hex"), original.apply(owner, args)),
    );
    try {
      assert.match(snowmint.uuid7(), /^[\da-f-]{36}$/);
    } catch (error) {
      assert.equal(error.code, "state_unavailable");
    }
    mock.restore();
    assert.ok(snowmint.isUuid(snowmint.uuid7()));
  }
});

test("logging an object shows no text of another call", () => {
  const lease = hasAddon && new snowmint.Lease("redis://:hunter2@127.0.0.1:1");
  const objects = [lease, generator(), discord, snowmint.IdCodec.plain("ord")];
  const token = snowmint.nanoid();
  assert.ok(!inspect(objects, { showHidden: true, depth: 9 }).includes(token));
});

test("identify reads a link that was cut in the middle of an emoji", () => {
  assert.equal(snowmint.identify("https://x.com/a/status/1234567890123456789?t=\ud83d")[0].layout, "twitter");
});

test("codecs with different keys are never taken for one", () => {
  const keys = ["a", "b"].map((letter) => Object.create({ toHexString: String, id: letter.repeat(32) }));
  assert.equal(new Set(keys.map((key) => new snowmint.IdCodec("ord", key).encode(1))).size, 2);
});
