// Makes orders through Mongoose, sends them as JSON, and prints the IDs that a client reads.
import assert from "node:assert/strict";
import mongoose from "mongoose";
import { jsonReplacer } from "snowmint";
import { Order } from "./mongoose.js";

await mongoose.connect(process.env.DATABASE_URL!);
const sent = (rows: unknown): { _id: string }[] => JSON.parse(JSON.stringify(rows, jsonReplacer));
const keysOf = (rows: unknown) => sent(rows).map((row) => row._id);

const made = [
  await Order.create({ item: "tea" }),
  await Order.findOneAndUpdate({ item: "jam" }, { item: "jam" }, { upsert: true, returnDocument: "after" }),
  ...(await Order.insertMany(Array.from({ length: 98 }, () => ({ item: "tea" })))),
];
const keys: string[] = made.map((order) => order.id);

assert.equal(await Order.collection.countDocuments({ _id: { $type: "long" } }), 100);
assert.equal((await Order.findById(keys[50]))!.id, keys[50]);
assert.deepEqual(keysOf(await Order.find().sort("_id")), keys);
assert.deepEqual(keysOf(await Order.find().sort("_id").lean()), keys);
assert.deepEqual(keysOf(await Order.aggregate().sort("_id")), keys);

console.log(keys.join("\n"));
await mongoose.disconnect();
