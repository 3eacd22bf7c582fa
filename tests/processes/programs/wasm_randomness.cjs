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
snowmint.uuid4();
assert.ok(draws > 0);
