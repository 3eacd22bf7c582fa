// The JavaScript end of `Minter`: makes a generator, then issues IDs into a file for each line of stdin.
const { writeFileSync } = require("node:fs");
const { createInterface } = require("node:readline");
const { IdGenerator, SnowmintError } = require(process.argv[2]);

const camelCase = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const [layout, ownFields, snakeOptions] = JSON.parse(process.argv[3]);
const options = Object.fromEntries(Object.entries(snakeOptions).map(([name, value]) => [camelCase(name), value]));

const repeat = (length, next) => BigInt64Array.from({ length }, next);

const methods = {
  next: (ids, count) => repeat(count, () => ids.next()),
  next_string: (ids, count) => repeat(count, () => BigInt(ids.nextString())),
  async next_async(ids, count) {
    const issued = [];
    while (issued.length < count) issued.push(await ids.nextAsync());
    return issued;
  },
  batch: (ids, count) => ids.batch(count),
  batch_array: (ids, count) => ids.batchArray(count),
  batch_async: (ids, count) => ids.batchAsync(count),
  generator_per_id: (_, count) => repeat(count, () => new IdGenerator(layout, ownFields, options).next()),
};

async function answer(generator, { count, method, fields, path }) {
  try {
    const ids = await methods[method](fields ? generator.withFields(fields) : generator, count);
    writeFileSync(path, new BigInt64Array(ids));
    return { path };
  } catch (error) {
    if (!(error instanceof SnowmintError)) throw error;
    return { code: error.code, message: error.message };
  }
}

async function serve() {
  const generator = new IdGenerator(layout, ownFields, options);
  console.log(JSON.stringify({ constructed: true }));
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(generator, JSON.parse(line))));
  }
}

serve();
