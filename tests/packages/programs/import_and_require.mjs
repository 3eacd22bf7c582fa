// Loads the named package both ways, and checks that they are one.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const imported = await import(process.argv[2]);
const required = createRequire(import.meta.url)(process.argv[2]);

for (const name of ["IdGenerator", "Layout", "SnowmintError", "formatId", "parseId", "jsonReplacer"]) {
  assert.equal(typeof imported[name], "function", name);
}
for (const name of Object.keys(required)) assert.equal(imported[name], required[name], name);

// Two instances would each have process state of their own, and repeat each other's IDs.
const options = { state: "process", sequenceStart: "zero" };
const generators = [imported, required].map(({ IdGenerator }) => new IdGenerator("standard", { worker: 7 }, options));
const ids = Array.from({ length: 1000 }, (_, call) => generators[call % 2].next());
assert.equal(new Set(ids).size, ids.length);
assert.equal(new imported.Layout("standard").decode(ids[0]).fields.worker, 7);
