// Asks for IDs without a break, and counts those of each window of time. sustain.py is its twin.
const { createInterface } = require("node:readline");

const CHUNK = 500;

async function main() {
  const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
  const { setup, next } = JSON.parse((await lines.next()).value);
  const results = Array.from({ length: 16 }, () => null);
  const source = `${setup}; return () => { for (let call = 0; call < ${CHUNK}; call++) results[call & 15] = ${next}; };`;
  const loop = new Function("require", "results", source)(require, results);
  loop();
  console.log("{}");

  const plan = JSON.parse((await lines.next()).value);
  const counts = Array.from({ length: plan.windows }, () => 0);
  for (let window; (window = Math.floor((Date.now() - plan.start_ms) / plan.window_ms)) < counts.length;) {
    loop();
    if (window >= 0) counts[window] += CHUNK;
  }
  console.log(JSON.stringify(counts));
}

main();
