// Prints the build that `import` gives, and the one that `require` gives. Only the addon has host state.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import * as imported from "snowmint";

function buildOf({ IdGenerator, decodeUuid, uuid7 }) {
  assert.equal(decodeUuid(uuid7()).version, 7);
  try {
    new IdGenerator("standard", { worker: 7 }, { state: "host" }).next();
    return "addon";
  } catch (error) {
    assert.equal(error.code, "invalid_option");
    return "wasm";
  }
}

console.log(buildOf(imported), buildOf(createRequire(import.meta.url)("snowmint")));
