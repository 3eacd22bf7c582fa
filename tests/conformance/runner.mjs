// Performs conformance cases with either npm package. It uses nothing of Node's, so that a page can load it too.

const camelCase = (name) => name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
const mapEntries = (object, change) => Object.fromEntries(Object.entries(object).map(change));

function encode(value) {
  if (typeof value === "bigint") return { $id: String(value) };
  if (value === undefined) return { $undefined: true };
  if (value === null || typeof value !== "object") return value;
  if (value instanceof Date) return { $time: value.toISOString() };
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, encode);
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return { $object: true };
  return mapEntries(value, ([name, item]) => [name, encode(item)]);
}

const attributes = (result, names) => Object.fromEntries(names.map((name) => [name, result[camelCase(name)]]));

function seen(step, result) {
  if (step.pick) return result.map((item) => attributes(item, step.pick));
  return step.has ? attributes(result, Object.keys(step.has)) : result;
}

class Case {
  now = 0;
  clockReads = 0;

  constructor(snowmint) {
    this.variables = { ...snowmint, toDatetime: snowmint.toDate, str: String, clock: () => this.clock() };
  }

  clock() {
    this.clockReads += 1;
    return this.now;
  }

  decode(value) {
    if (value === null || typeof value !== "object") return value;
    if (Array.isArray(value)) return value.map((item) => this.decode(item));
    if ("$id" in value) return BigInt(value.$id);
    if ("$float" in value) return Number(value.$float);
    if ("$time" in value) return new Date(value.$time);
    if ("$bytes" in value) return Uint8Array.from(value.$bytes.match(/../g) ?? [], (byte) => parseInt(byte, 16));
    if ("$var" in value) return this.variables[camelCase(value.$var)];
    return mapEntries(value, ([name, item]) => [name, this.decode(item)]);
  }

  evaluate(step) {
    const path = (step.call ?? step.get).split(".").map(camelCase);
    const name = path.pop();
    const owner = path.reduce((object, key) => object[key], this.variables);
    if (step.get) return owner[name];
    const args = this.decode(step.args ?? []);
    if (step.options) args.push(mapEntries(step.options, ([key, value]) => [camelCase(key), this.decode(value)]));
    return /^[A-Z]/.test(name) ? new owner[name](...args) : owner[name](...args);
  }

  async repeat(step, { times, every = 1, advance_ms: advanceMs = 0 }) {
    const results = [];
    while (results.length < times) {
      results.push(await this.evaluate(step));
      if (results.length % every === 0) this.now += advanceMs;
    }
    return results;
  }

  async perform(step) {
    this.now = step.at ?? this.now;
    this.clockReads = 0;
    let outcome;
    try {
      const result = await (step.repeat ? this.repeat(step, step.repeat) : this.evaluate(step));
      if (step.as) this.variables[camelCase(step.as)] = result;
      outcome = { value: encode(seen(step, result)) };
    } catch (error) {
      outcome =
        error instanceof this.variables.SnowmintError
          ? { code: error.code, message: error.message }
          : { code: "not a SnowmintError", message: String(error) };
    }
    return { ...outcome, clock_reads: this.clockReads };
  }
}

/** Takes the cases as JSON text, and gives each step's outcome as JSON text. */
export async function runCases(snowmint, cases) {
  const report = [];
  for (const { steps } of JSON.parse(cases)) {
    const running = new Case(snowmint);
    const outcomes = [];
    for (const step of steps) outcomes.push(await running.perform(step));
    report.push(outcomes);
  }
  return JSON.stringify(report);
}
