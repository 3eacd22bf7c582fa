// Makes three IDs with the same worker as Python did, and decodes all six with the wasm package.
import { IdGenerator } from "snowmint";
import { Layout } from "snowmint-wasm";

const layout = new Layout("standard");
const made = { Python: process.argv.slice(2), Node: new IdGenerator("standard", { worker: 1 }).batch(3) };

console.log(`\nOne worker in two languages, decoded by snowmint-wasm as ${layout}`);
for (const [language, ids] of Object.entries(made)) {
  for (const id of ids) {
    const { time, fields } = layout.decode(id);
    console.log(language.padEnd(7), String(id), time.toISOString(), fields);
  }
}
