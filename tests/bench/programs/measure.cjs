// Measures the JavaScript expressions of the job on stdin, in Node. measure.py is its twin.
const { readFileSync } = require("node:fs");
const measure = require("./loops.cjs");

console.log(JSON.stringify(measure(JSON.parse(readFileSync(0, "utf8")), require)));
