// Checks both decodeMany functions against single decodes, in the package that the first argument names.
const assert = require("node:assert/strict");
const { Layout, decodeMany, ...snowmint } = require(process.argv[2]);

const layout = new Layout("discord");
const ids = Array.from({ length: 3000 }, (_, index) => (175928847299117063n * BigInt(index + 1)) % 2n ** 63n);
const lists = (columns) => Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, [...column]]));

function oneByOne(values) {
  const rows = values.map((id) => id && { unixMs: layout.unixMs(id), ...layout.decode(id).fields });
  const names = ["unixMs", "worker", "process", "sequence"];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row?.[name] ?? NaN)]));
}

const padded = BigInt64Array.from([-1n, ...ids]);
for (const column of [ids, ids.map(String), BigUint64Array.from(ids), padded.subarray(1)]) {
  assert.deepEqual(lists(layout.decodeMany(column)), oneByOne(ids));
}
assert.deepEqual(lists(layout.decodeMany(new BigInt64Array(0))), oneByOne([]));
assert.deepEqual(lists(layout.decodeMany([null, " 7\n", undefined, 7, NaN])), oneByOne([null, 7n, null, 7n, null]));

for (const bad of [BigInt64Array.of(7n, -1n), [7n, "12ab"], [7, 2n ** 64n]]) {
  assert.throws(() => layout.decodeMany(bad), { name: "SnowmintError", code: "invalid_id", message: /index 1/ });
  assert.deepEqual(lists(layout.decodeMany(bad, { errors: "null" })), oneByOne([7n, null]));
}
assert.throws(() => layout.decodeMany([2 ** 60], { errors: "null" }), { code: "unsafe_number" });
for (const notAColumn of ["123", 7n, undefined, new Float64Array(1)]) {
  assert.throws(() => layout.decodeMany(notAColumn), { code: "invalid_id" });
}

const chosen = layout.decodeMany([7n, null], { columns: ["sequence"] });
assert.ok(chosen.sequence instanceof Float64Array);
assert.equal(JSON.stringify(chosen), '{"sequence":[7,null]}');
assert.throws(() => layout.decodeMany(ids, { columns: ["time"] }), { code: "invalid_field" });
assert.throws(() => layout.decodeMany(ids, { column: ["sequence"] }), { code: "invalid_option" });

const rounded = [Number(ids[0]), NaN, 7];
const times = [layout.unixMs(rounded[0], { allowRounded: true }), NaN, layout.unixMs(7)];
for (const column of [rounded, Float64Array.from(rounded)]) {
  assert.deepEqual(lists(layout.decodeMany(column, { allowRounded: true })), { unixMs: times });
  const withField = { allowRounded: true, columns: ["worker"], errors: "null" };
  assert.throws(() => layout.decodeMany(column, withField), { code: "unsafe_number", message: /allowRounded/ });
}
assert.throws(() => layout.decodeMany([0.5], { allowRounded: true }), { code: "invalid_id" });

const FORMATS = {
  uuid: [(row) => snowmint[`uuid${[1, 4, 6, 7][row % 4]}`](), snowmint.decodeUuid],
  objectid: [() => snowmint.objectId(), snowmint.decodeObjectId],
  ulid: [(row) => snowmint.ulid(new Date(row * 1e9)), snowmint.decodeUlid],
};
for (const [kind, [make, decode]] of Object.entries(FORMATS)) {
  const texts = Array.from({ length: 600 }, (_, row) => make(row));
  const unixMs = texts.map((id) => decode(id).unixMs ?? NaN);
  const bytes = texts.map((id) => Uint8Array.from(Buffer.from((decode(id).uuid ?? id).replaceAll("-", ""), "hex")));
  const objects = bytes.map((id) => ({ id, toHexString: String }));
  for (const column of [texts, bytes, objects]) assert.deepEqual(lists(decodeMany(column, kind)), { unixMs });

  const bad = [...texts, `${texts[0].slice(0, -1)}u`, 7, null, undefined];
  assert.throws(() => decodeMany(bad, kind), { name: "SnowmintError", code: "invalid_id", message: /index 600/ });
  const forgiven = decodeMany(bad, kind, { columns: ["unixMs"], errors: "null" });
  assert.deepEqual(lists(forgiven), { unixMs: [...unixMs, NaN, NaN, NaN, NaN] });
}
assert.throws(() => decodeMany(new BigInt64Array(1), "uuid", { errors: "null" }), { code: "invalid_id" });
assert.throws(() => layout.decodeMany([Buffer.from("12345678")]), { code: "invalid_id" });
assert.equal(JSON.stringify(decodeMany(Array(1), "uuid")), '{"unixMs":[null]}');
assert.throws(() => decodeMany(snowmint.uuid7(), "uuid"), { code: "invalid_id" });
assert.throws(() => decodeMany([], "guid"), { code: "invalid_option", message: /uuid7.*typeid/ });
assert.deepEqual(lists(decodeMany(ids, "discord")), oneByOne(ids));
const [v7, typed] = [snowmint.uuid7(new Date(5e11)), snowmint.typeid("user")];
assert.deepEqual(lists(decodeMany([v7, snowmint.uuid4()], "uuid7", { errors: "null" })), { unixMs: [5e11, NaN] });
assert.throws(() => decodeMany([v7, snowmint.uuid4()], "uuid7"), { code: "invalid_id", message: /index 1/ });
assert.deepEqual(lists(decodeMany([typed], "typeid")), { unixMs: [snowmint.decodeTypeid(typed).unixMs] });
assert.throws(() => decodeMany([], "uuid", { error: "null" }), { code: "invalid_option" });
assert.throws(() => decodeMany([], "uuid", { columns: ["node"] }), { code: "invalid_field" });

const printed = ids.slice(1, 6).map((id) => String(Number(id)));
for (const column of [printed, [...Array(500).fill(null), ...printed], BigInt64Array.from(printed, BigInt)]) {
  const refusal = { code: "unsafe_number", message: /pass `allowRounded`/ };
  assert.throws(() => layout.decodeMany(column, { errors: "null" }), refusal);
  const times = layout.decodeMany(column, { allowRounded: true }).unixMs;
  assert.deepEqual(Array.from(times).slice(-5), printed.map(layout.unixMs));
}

const overflowed = [-1323802375361658781n, -(2n ** 63n), 7n];
for (const column of [overflowed, overflowed.map(String), BigInt64Array.from(overflowed)]) {
  const unsigned = overflowed.map((id) => BigInt.asUintN(64, id));
  assert.deepEqual(lists(layout.decodeMany(column, { signed: true })), oneByOne(unsigned));
}
const exported = [`${ids[0]}.000000000`, `https://discord.com/channels/@me/${ids[0]}/${ids[1]}`];
assert.deepEqual(lists(layout.decodeMany(exported)), oneByOne(ids.slice(0, 2)));
assert.deepEqual(lists(decodeMany(exported, "discord")), oneByOne(ids.slice(0, 2)));
const base64 = Buffer.from(v7.replaceAll("-", ""), "hex").toString("base64");
const binary = JSON.stringify({ $binary: { base64, subType: "04" } });
assert.deepEqual(lists(decodeMany([base64, binary], "uuid7")), { unixMs: [5e11, 5e11] });
console.log("checked");
