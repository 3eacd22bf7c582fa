// Prints each call whose outcome in the Node package is not that in wasm.
const { isDeepStrictEqual, inspect } = require("node:util");
const [node, wasm] = [require("snowmint"), require("snowmint-wasm")];

const ID = 175928847299117063n;
const ENCODINGS = [undefined, "decimal", "hex", " hex", "crockford32", "base62", "base32-sortable", "octal", 5];
const uuids = [
  node.uuid1(),
  node.uuid2("org", 7),
  node.uuid4(),
  node.uuid6(),
  node.uuid7(),
  node.NIL_UUID,
  node.MAX_UUID,
];

/** The text as it is, and as it may be mistyped or pasted. */
function variants(text) {
  const swapped = [..."g0A -\u0130\u0161\0"].flatMap((character) =>
    [0, 8, text.length - 1].map((place) => text.slice(0, place) + character + text.slice(place + 1)),
  );
  const cut = [text.slice(1), `${text}0`, ` ${text}\n`, text.repeat(5), text.replaceAll("-", "")];
  return [text, text.toUpperCase(), text.toLowerCase(), ...cut, ...swapped, undefined, null, 5, new String(text)];
}

const calls = [
  ...uuids.flatMap(variants).flatMap((text) => ["decodeUuid", "isUuid", "decodeUlid"].map((name) => [name, text])),
  ...variants(node.objectId()).flatMap((text) =>
    [undefined, null, 3, 1e12, "legacy", { legacy: true }].map((more) => ["decodeObjectId", text, more]),
  ),
  ...variants(node.ulid()).map((text) => ["decodeUlid", text]),
  ...["", "a", "sub_item", "p".repeat(63)]
    .flatMap((prefix) => variants(node.typeid(prefix)))
    .map((text) => ["decodeTypeid", text]),
  ...ENCODINGS.flatMap((encoding) =>
    [0n, ID, 2n ** 64n - 1n, 2n ** 64n, -1n, "5", 5].map((id) => ["formatId", id, encoding]),
  ),
  ...["decimal", "hex", "crockford32", "base62"]
    .flatMap((encoding) => variants(wasm.formatId(ID, encoding)))
    .flatMap((text) => ENCODINGS.map((encoding) => ["parseId", text, encoding])),
  ...["dns", uuids[0], null, undefined].flatMap((space) =>
    ["a", "é\ud800", "n".repeat(600)].map((name) => ["uuid3", space, name]),
  ),
];

const TIMES = [
  new Date("2026-06-01"),
  new Date(0),
  new Date(NaN),
  new Date(8e15),
  "2026-06-01",
  new Proxy(new Date(), {}),
];
const FIELDS = [0, 1023, 1024, -1, 1.5, NaN, 2 ** 64, "7", 7n, undefined].map((worker) => ({ sequence: 4095, worker }));
class WithSurplus {
  worker = 1;
  sequence = 1;
  get shard() {
    return 1;
  }
}
for (const fields of [
  ...FIELDS,
  { worker: 1 },
  { worker: 1, sequence: 1, time: 1 },
  [1, 2],
  new Map(),
  new WithSurplus(),
  null,
  undefined,
]) {
  calls.push(...TIMES.map((time) => ["compose", "standard", time, fields]));
}

// Only here do the two differ in their path: Node's `decode` has a function of its own.
const NUMBERS = [0, -0, 7, -1, 0.5, 2 ** 53, 0n, ID, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n, -1n, { toBigInt: () => ID }];
const TEXTS = [
  ...variants(String(ID)),
  "",
  "0",
  "18446744073709551616",
  `\u3000${ID}`,
  `${" ".repeat(40)}${ID}`,
  "\ud800",
];
for (const spec of ["discord", "sonyflake", "time:41,a:2,b:2,c:3,d:3,sequence:12;tick=1ms;epoch=0ms"]) {
  calls.push(...[...NUMBERS, ...TEXTS].map((id) => ["decode", spec, id]));
}

// The last layout has bounds whose bits are those of a NaN, and a bound of 2^64.
const SPECS = ["standard", "sonyflake", "seata", "time:32,sequence:32;tick=1ms;epoch=0ms"];
const ENDS = [
  ...TIMES,
  ...[-1, 0x7ff00001, 2 ** 32 - 1, 2 ** 32, 1780272000005].map((ms) => new Date(ms)),
  5,
  undefined,
];
calls.push(...SPECS.flatMap((spec) => ENDS.flatMap((start) => ENDS.map((end) => ["bounds", spec, start, end]))));

function outcome(snowmint, name, args) {
  try {
    if (!(name in snowmint.Layout.prototype)) return snowmint[name](...args);
    const result = new snowmint.Layout(args[0])[name](...args.slice(1));
    return name === "decode" ? result.toJSON() : result;
  } catch (error) {
    return error.code;
  }
}

for (const [name, ...args] of calls) {
  const [inNode, inWasm] = [node, wasm].map((snowmint) => outcome(snowmint, name, args));
  if (!isDeepStrictEqual(inNode, inWasm)) console.log(name, inspect({ args, inNode, inWasm }));
}
console.log(calls.length > 1000 ? "compared" : "too few");
