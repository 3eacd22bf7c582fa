// Gives Mongoose each maker of IDs as a default, and prints the name of each that filled every document.
import assert from "node:assert/strict";
import mongoose from "mongoose";
import { nanoid, objectId, ulid, uuid4, uuid7 } from "snowmint";

await mongoose.connect(process.env.DATABASE_URL!);
const fields = {
  uuid7: { type: String, default: uuid7 },
  uuid4: { type: String, default: uuid4 },
  ulid: { type: String, default: ulid },
  nanoid: { type: String, default: nanoid },
  objectId: { type: String, default: objectId },
};
// A maker must not take these fields of a document for its own options.
const Row = mongoose.model("Row", new mongoose.Schema({ time: Date, size: Number, ...fields }));
const time = new Date("2001-01-01T00:00:00Z");

// Mongoose passes a default the document, then the query, and then null.
await Row.create({ time, size: 1 });
await Row.updateOne({ size: 2 }, { time }, { upsert: true });
await Row.bulkWrite([{ updateOne: { filter: { size: 3 }, update: { time }, upsert: true } }]);

const rows = await Row.find().lean();
assert.equal(rows.length, 3);
for (const row of rows) {
  assert.ok(row.ulid > ulid(new Date("2020-01-01T00:00:00Z")));
  assert.equal(row.nanoid.length, 21);
}
for (const name of Object.keys(fields)) if ((await Row.distinct(name)).length === 3) console.log(name);
await mongoose.disconnect();
