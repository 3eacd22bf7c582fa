// Issues IDs into a file for each line of stdin, and says what got in the way. issue.py is its twin.
const { writeFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

function issue(nextId, seconds, path) {
  const ids = [];
  const report = { refusal: null, longest_ms: 0, clock_ms: Date.now() };
  let last = performance.now();
  const end = last + seconds * 1000;
  do {
    try {
      ids.push(nextId());
    } catch {
      report.refusal = "threw";
    }
    const now = performance.now();
    report.longest_ms = Math.max(report.longest_ms, now - last);
    last = now;
  } while (last < end);
  writeFileSync(`${path}.ids`, ids.join("\n"));
  writeFileSync(`${path}.json`, JSON.stringify(report));
}

async function main() {
  let nextId;
  console.log("{}");
  for await (const line of createInterface({ input: process.stdin })) {
    const { setup, next, seconds, path } = JSON.parse(line);
    nextId ??= new Function("require", `${setup}; return () => ${next};`)(require);
    issue(nextId, seconds, path);
    console.log("{}");
  }
}

main();
