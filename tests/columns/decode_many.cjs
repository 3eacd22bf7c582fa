// Checks decodeMany against single decodes, in the package that the first argument names.
const assert = require("node:assert/strict");
const { Layout } = require(process.argv[2]);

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
console.log("checked");
