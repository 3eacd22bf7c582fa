// Makes IDs with the installed package, and prints the last for the command to decode.
import assert from "node:assert/strict";
import { IdGenerator, Layout, decodeUuid, uuid7 } from "snowmint";

const ids = new IdGenerator("standard", { worker: 7 });
const made = [ids.next(), BigInt(ids.nextString()), ...ids.batch(10_000), ...(await ids.batchAsync(10_000))];
assert.ok(made.every((id, index) => index === 0 || id > made[index - 1]));
assert.equal(ids.layout.decode(made[0]).fields.worker, 7);
assert.equal(new Layout("discord").decode("175928847299117063").unixMs, 1462015105796);
assert.equal(decodeUuid(uuid7()).version, 7);
assert.throws(() => ids.layout.decode("x"), { code: "invalid_id" });
console.log(String(made.at(-1)));
