// Measures the JavaScript expressions of the job on stdin. measure.py is its twin.
const { readFileSync } = require("node:fs");
const { compileFunction } = require("node:vm");

function awaitNewMillisecond() {
  const start = Date.now();
  while (Date.now() === start);
}

/** Nanoseconds a call, for each loop in each round. The loops take turns, so that noise falls on all alike. */
function speed(loops, calls, rounds) {
  const samples = loops.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, loop] of loops.entries()) {
      awaitNewMillisecond();
      const start = process.hrtime.bigint();
      loop(calls);
      samples[index].push(Number(process.hrtime.bigint() - start) / calls);
    }
  }
  return samples;
}

/** Resident bytes after each round. */
function memory([loop], calls, rounds) {
  return Array.from({ length: rounds }, () => {
    loop(calls);
    return process.memoryUsage.rss();
  });
}

const job = JSON.parse(readFileSync(0, "utf8"));
// Each expression gets a loop of its own, so that V8 optimises it as it would a user's code. Its results are stored
// where they outlive the loop, so that none of the work can be dropped.
globalThis.results = Array.from({ length: 16 }, () => null);
const sources = job.expressions.map(
  (expression) => `(calls) => { for (let call = 0; call < calls; call++) results[call & 15] = ${expression}; }`,
);
const build = compileFunction(`${job.setup}; return [${sources}];`, ["require", "results"]);
console.log(JSON.stringify({ speed, memory }[job.measure](build(require, globalThis.results), job.calls, job.rounds)));
