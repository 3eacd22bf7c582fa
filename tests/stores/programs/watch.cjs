// The twin of watch.py.
const { subscribe } = require("node:diagnostics_channel");
const { createInterface } = require("node:readline");
const { IdGenerator, Lease } = require(process.argv[2]);

if (process.argv[4] === "True") {
  subscribe("snowmint", ({ name, level, message }) => console.log(JSON.stringify([name, level, message])));
}
const worker = new Lease(process.argv[3], { range: [7, 63], ttlMs: 3000, timeoutMs: 3000 });
const { status } = new IdGenerator("standard", { worker });
createInterface(process.stdin).on("line", () => {
  const { ready, fields, validForMs: left, lastError } = status();
  console.log(JSON.stringify({ ready, fields, left, error: lastError && [lastError.code, lastError.message] }));
});
