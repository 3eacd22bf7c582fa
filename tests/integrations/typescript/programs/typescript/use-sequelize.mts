// Makes orders through Sequelize, and prints their IDs.
import assert from "node:assert/strict";
import { Order, sequelize } from "./sequelize.js";

await sequelize.sync();
const unsaved = Order.build({ item: "tea" });
assert.equal(typeof unsaved.id, "string");
const made = [
  await unsaved.save(),
  await Order.create({ item: "jam" }),
  (await Order.findOrCreate({ where: { item: "bun" }, defaults: { item: "bun" } }))[0],
  ...(await Order.bulkCreate(Array.from({ length: 97 }, () => ({ item: "tea" })))),
];
assert.deepEqual(JSON.parse(JSON.stringify(await Order.findByPk(made[1].id))), { id: made[1].id, item: "jam" });

console.log(made.map((order) => order.id).join("\n"));
await sequelize.close();
