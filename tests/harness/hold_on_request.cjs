// The JavaScript end of `Holder`: draws on a store for each line of stdin, and appends every ID to a journal.
const { appendFileSync, existsSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { IdGenerator, Lease, Segments, SnowmintError } = require(process.argv[2]);

const plan = JSON.parse(process.argv[3]);
const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const inCamelCase = (options) => Object.fromEntries(Object.entries(options).map(([k, v]) => [camelCase(k), v]));
const besideJournal = (suffix) => plan.journal.replace(/\.ids$/, suffix);
const record = (issued) => appendFileSync(plan.journal, new BigInt64Array(issued));

function make() {
  if (plan.tag) return new Segments(plan.url, plan.tag, inCamelCase(plan.options));
  const fields = { [plan.leased]: new Lease(plan.url, inCamelCase(plan.options)), ...plan.fields };
  return new IdGenerator(plan.layout, fields, inCamelCase(plan.generator));
}

const ids = make();

function oneByOne(count, issue) {
  const issued = [];
  try {
    while (issued.length < count) issued.push(issue());
  } finally {
    record(issued);
  }
}

function fromNewSource() {
  const source = make();
  try {
    return source.next();
  } finally {
    if (!plan.tag) source.close();
  }
}

function describe(error) {
  if (!(error instanceof SnowmintError)) throw error;
  return { code: error.code, message: error.message };
}

const methods = {
  next: (count) => oneByOne(count, () => ids.next()),
  next_string: (count) => oneByOne(count, () => BigInt(ids.nextString())),
  async next_async(count) {
    for (let call = 0; call < count; call++) record([await ids.nextAsync()]);
  },
  batch: (count) => record(ids.batch(count)),
  batch_array: (count) => record(ids.batchArray(count)),
  batch_async: async (count) => record(await ids.batchAsync(count)),
  source_per_id: (count) => oneByOne(count, fromNewSource),
  stream() {
    while (!existsSync(besideJournal(".halt"))) {
      try {
        record([ids.next()]);
      } catch (error) {
        appendFileSync(besideJournal(".refusals"), `${JSON.stringify(describe(error))}\n`);
      }
    }
  },
  close: () => ids.close(),
};

async function answer({ method, count }) {
  try {
    await methods[method](count);
    return {};
  } catch (error) {
    return describe(error);
  }
}

async function serve() {
  console.log(JSON.stringify({ constructed: true }));
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(JSON.parse(line))));
  }
}

serve();
