// The named package's functions as callbacks and defaults, and with other libraries' objects.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { runInNewContext } = require("node:vm");
const { Long, Timestamp } = require("bson");
const dayjs = require("dayjs");
const { DateTime } = require("luxon");
const { Temporal } = require("temporal-polyfill");
const snowmint = require(process.argv[2]);
const { IdGenerator, Layout, SnowmintError, decodeUlid, decodeUuid, nanoid, objectId, parseId } = snowmint;
const { typeid, ulid, uuid1, uuid4, uuid6, uuid7 } = snowmint;

const ID = "175928847299117063";
const discord = new Layout("discord");
const ids = new IdGenerator("standard", { worker: 1 }, { state: "process" });
const MAKERS = [uuid1, uuid4, uuid6, uuid7, ulid, nanoid, objectId, typeid, ids.nextString];

/** As MikroORM has it. Its columns have the names of options, and of what a time has. */
class Entity {
  id = undefined;
  time = new Date(1e12);
  size = 3;
  node = 1;
  legacy = true;
  toDate = new Date(1e12);
}
class Manager {
  config = {};
}
/** As Mongoose has it, with getters for its columns. */
class Document {
  columns = new Entity();
  get time() {
    return this.columns.time;
  }
}

test("a maker ignores what a library passes to a callback", () => {
  for (const make of MAKERS) {
    const made = [
      ...Array.from({ length: 3 }, make),
      ...[null, undefined, new Document()].map(make),
      make(new Document()),
      make(new Entity(), new Manager()),
    ];
    assert.equal(new Set(made).size, 8);
    assert.deepEqual(new Set(made.map((id) => id.length)), new Set([make().length]));
  }
  assert.notEqual(decodeUuid(uuid7(new Document())).unixMs, 1e12);
  assert.notEqual(decodeUuid(uuid1(new Entity(), new Manager())).node, 1);
  assert.equal(new Set([{ name: "a" }, { name: "b" }].map(uuid4)).size, 2);
  assert.equal(uuid7({}).length, 36);
});

test("an instance that has an option's name is not ignored, unless a manager comes with it", () => {
  class Size {
    size = 3;
  }
  class Alphabet {
    alphabet = "ab";
  }
  assert.equal(nanoid(new Size(), new Manager()).length, 21);
  assert.match(nanoid(new Size(), new Alphabet()), /^[ab]{3}$/);
  for (const make of [uuid1, uuid7, nanoid, objectId]) assert.throws(() => make(new Entity()), SnowmintError);
});

test("a reader ignores the index and the array of map", () => {
  const OBJECT_ID = "507f1f77bcf86cd799439011";
  assert.deepEqual(["10", "10", "10"].map(parseId), [10n, 10n, 10n]);
  assert.deepEqual([ID, ID].map(discord.unixMs), [1462015105796, 1462015105796]);
  assert.equal([OBJECT_ID, OBJECT_ID].map(snowmint.decodeObjectId)[1].id, OBJECT_ID);
  assert.match(["user", "order"].map(typeid)[1], /^order_/);
});

test("what may be meant is refused", () => {
  for (const make of [uuid7, ulid]) {
    for (const time of [1e12, Long.fromNumber(1e12), new Timestamp({ t: 1e9, i: 0 })]) {
      assert.throws(() => make(time), { code: "invalid_time" });
    }
    assert.throws(() => [{ tiem: new Date() }].map(make), { code: "invalid_option" });
  }
  assert.throws(() => nanoid(new Document(), "ab"), { code: "invalid_option" });
  assert.throws(() => parseId("10", 16), { code: "invalid_option" });
  assert.throws(() => [1, 2, 3].map(nanoid), { code: "invalid_option" });
});

const MS = 1_700_000_000_123;
const instant = Temporal.Instant.fromEpochMilliseconds(MS);
const TIMES = [
  dayjs(MS),
  DateTime.fromMillis(MS, { zone: "Asia/Tokyo" }),
  instant,
  instant.toZonedDateTimeISO("Asia/Tokyo"),
  runInNewContext(`new Date(${MS})`),
];

test("a time of Day.js, Luxon or Temporal is taken wherever a Date is", () => {
  const date = new Date(MS);
  for (const time of TIMES) {
    const made = [decodeUuid(uuid7(time)), decodeUuid(uuid7({ time })), decodeUlid([time].map(ulid)[0])];
    for (const { unixMs } of made) assert.equal(unixMs, MS);
    assert.deepEqual(discord.bounds(time, time), discord.bounds(date, date));
    assert.deepEqual(snowmint.uuid7Bounds(time, time), snowmint.uuid7Bounds(date, date));
  }
});

test("a Temporal instant keeps its microseconds", () => {
  const layout = new Layout("time:60;tick=1us;epoch=0ms");
  for (const us of [1, 499, 500, 999]) {
    assert.equal(layout.compose(instant.add({ microseconds: us })), BigInt(MS) * 1000n + BigInt(us));
  }
});

test("a time that is invalid or has no zone is refused", () => {
  const zoneless = [Temporal.PlainDate.from("2026-01-01"), Temporal.PlainDateTime.from("2026-01-01T12:00")];
  for (const time of zoneless) assert.throws(() => uuid7(time), { code: "invalid_time", message: /no zone/ });
  for (const time of [dayjs("nonsense"), DateTime.fromISO("nonsense")]) {
    assert.throws(() => ulid(time), { code: "invalid_time", message: /invalid Date/ });
  }
});

test("a maker that is always dated now refuses such a time", () => {
  for (const make of [uuid1, uuid6, nanoid, objectId, typeid, ids.next, ids.nextString]) {
    for (const time of TIMES) assert.throws(() => make(time), SnowmintError);
  }
});

test("jsonReplacer writes bson's Long as text", () => {
  const row = { id: Long.fromString(ID), stamp: new Timestamp({ t: 1, i: 2 }), look: { _bsontype: "Long" } };
  const { id, stamp, look } = JSON.parse(JSON.stringify(row, snowmint.jsonReplacer));
  assert.deepEqual([id, stamp, look], [ID, row.stamp.toJSON(), row.look]);
});

test("isValid passes no ID that a BIGINT can't hold, though decode reads it", () => {
  assert.deepEqual([2n ** 63n - 1n, 2n ** 63n, String(2n ** 63n)].map(discord.isValid), [true, false, false]);
  assert.equal(discord.decode(2n ** 63n).id, 2n ** 63n);
  const { encode, isValid } = snowmint.IdCodec.plain("ord");
  assert.deepEqual([2n ** 63n - 1n, 2n ** 63n].map(encode).map(isValid), [true, false]);
});

const other = require(process.argv[2] === "snowmint" ? "snowmint-wasm" : "snowmint");

test("the other package's Layout is taken", () => {
  const foreign = new other.Layout("discord");
  assert.equal(String(new Layout(foreign)), String(discord));
  assert.equal(String(new IdGenerator(foreign, { worker: 1, process: 1 }).layout), String(discord));
  assert.equal(snowmint.decodeMany([ID], foreign).unixMs[0], 1462015105796);
  assert.equal(snowmint.layoutSql(foreign, "id", "duckdb"), discord.sql("id", "duckdb"));
});

test("the other package's error is a SnowmintError, and no other is", () => {
  class Own extends SnowmintError {}
  const foreign = new other.SnowmintError("invalid_id", "");
  assert.throws(() => other.parseId("x"), SnowmintError);
  assert.deepEqual([foreign instanceof Own, new Own("invalid_id", "") instanceof Own], [false, true]);
  for (const value of [new Error(), { ...foreign }, null, "text"]) assert.ok(!(value instanceof SnowmintError));
});

test("both packages have the same names, and wasm refuses those that need the addon", () => {
  assert.deepEqual(Object.keys(snowmint).toSorted(), Object.keys(other).toSorted());
  const { Backfill, Lease, Segments, hostOrdinal } = require("snowmint-wasm");
  for (const call of [() => new Backfill("leaf"), () => new Lease(""), () => new Segments("", ""), hostOrdinal]) {
    assert.throws(call, { code: "unsupported_runtime", message: /needs snowmint's addon/ });
  }
});
