// Calls next() without a break, and times the first call and the longest later one. longest_call.py is its twin.
const { createInterface } = require("node:readline");
const { IdGenerator } = require("snowmint");

createInterface({ input: process.stdin }).once("line", (line) => {
  const job = JSON.parse(line);
  const ids = new IdGenerator(job.layout);

  const start = performance.now();
  ids.next();
  let last = performance.now();
  const [first, end] = [last - start, last + job.seconds * 1000];
  let longest = 0;
  while (last < end) {
    ids.next();
    const now = performance.now();
    longest = Math.max(longest, now - last);
    last = now;
  }
  console.log(JSON.stringify({ first_ns: first * 1e6, longest_ns: longest * 1e6 }));
});
