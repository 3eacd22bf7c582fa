// Makes IDs with the installed snowmint-wasm, and prints one for the command to decode.
import assert from "node:assert/strict";
import { IdGenerator, decodeUuid, uuid7 } from "snowmint-wasm";

const ids = new IdGenerator("standard", { worker: 7 }, { state: "process" });
const made = ids.next();
assert.equal(ids.layout.decode(made).fields.worker, 7);
assert.equal(decodeUuid(uuid7()).version, 7);
console.log(String(made));
