// Times the JavaScript expressions of the job on stdin, which race.py describes. measure.py is its twin.
const { readFileSync } = require("node:fs");

const job = JSON.parse(readFileSync(0, "utf8"));

// Results are stored where they outlive their loop, so that V8 can drop none of the work.
const results = (globalThis.results = Array.from({ length: 16 }, () => null));

// V8 may put off joining a string until it is read, so an expression that makes text passes it through this.
const lastCode = new Uint16Array(1);
function read(text) {
  lastCode[0] = text.charCodeAt(text.length - 1);
  return text;
}

// Each expression gets a loop of its own, so that V8 optimises it as it would a user's code.
const sources = job.sides.map(
  ({ expression, convert }) => `{
    convert: (item) => (${convert}),
    loop(items) {
      for (let call = 0; call < items.length; call++) {
        const item = items[call];
        results[call & 15] = ${expression};
      }
    },
  }`,
);
const compiled = new Function("require", "results", "read", `${job.setup}; return [${sources}];`)(
  require,
  results,
  read,
);

class Side {
  #items;
  #loop;
  #taken = 0;
  #calls = 1;

  constructor({ expression, items }, { convert, loop }) {
    this.expression = expression;
    this.#items = items.map(convert);
    this.#loop = loop;
  }

  /** The result for each item, as text, so that a number can equal a bigint. */
  results() {
    return this.#items.map((item) => {
      this.#loop([item]);
      return String(results[0]);
    });
  }

  /** Runs without a break, since V8 optimises only code that has run many times. */
  warmUp(seconds) {
    const end = performance.now() + seconds * 1000;
    while (performance.now() < end) this.#loop(this.#items);
  }

  /** The mean nanoseconds of a call in a few bursts, each of which begins with a millisecond. */
  sample() {
    let totalMs = 0;
    for (let burst = 0; burst < job.bursts; burst++) {
      const items = Array.from({ length: this.#calls }, () => this.#items[this.#taken++ % this.#items.length]);
      const lastMs = Date.now();
      while (Date.now() === lastMs);
      const start = performance.now();
      this.#loop(items);
      totalMs += performance.now() - start;
    }
    const callNs = (totalMs * 1e6) / (job.bursts * this.#calls);
    this.#calls = Math.min(job.most_calls, Math.ceil(job.burst_ns / callNs));
    return callNs;
  }
}

function checkAgreement(ours, ...peers) {
  const expected = ours.results();
  for (const peer of peers) {
    for (const [index, result] of peer.results().entries()) {
      if (result !== expected[index])
        throw new Error(`${peer.expression} gives ${result}, and snowmint ${expected[index]}`);
    }
  }
}

/** The samples of each side. The sides take turns, so that noise falls on all alike. */
function takeTurns(sides, seconds, leastSamples) {
  const samples = sides.map(() => []);
  const end = performance.now() + seconds * 1000;
  while (performance.now() < end || samples[0].length < leastSamples) {
    for (const [index, side] of sides.entries()) samples[index].push(side.sample());
  }
  return samples;
}

const sides = job.sides.map((side, index) => new Side(side, compiled[index]));
if (job.agree) checkAgreement(...sides);
for (const side of sides) side.warmUp(job.seconds / 2 / sides.length);
// The first turns find the size of each side's bursts.
takeTurns(sides, 0, 2);
console.log(JSON.stringify(takeTurns(sides, job.seconds, job.least_samples)));
