// Some edge runtimes forbid randomness while a module loads, and others snapshot the loaded module for every instance.
const assert = require("node:assert/strict");

let draws = 0;
const getRandomValues = crypto.getRandomValues.bind(crypto);
crypto.getRandomValues = (array) => {
  draws += 1;
  return getRandomValues(array);
};
Math.random = () => assert.fail("Math.random is not cryptographic");

const snowmint = require("snowmint-wasm");
snowmint.decodeUuid(snowmint.uuid5(snowmint.NAMESPACE_DNS, "example.org"));
assert.equal(draws, 0);

// Such a runtime may freeze the clock too, so each ID must draw bytes of its own.
Date.now = () => 1_800_000_000_000;
for (const make of [snowmint.uuid4, snowmint.uuid7, snowmint.ulid, snowmint.nanoid]) {
  draws = 0;
  for (let call = 0; call < 100; call++) make();
  assert.equal(draws, 100);
}
