// Types, JSON and errors of the named package.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const snowmint = require(process.argv[2]);
const { IdGenerator, Layout, SnowmintError, jsonReplacer } = snowmint;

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
