// Makes orders through Sequelize, reads them back, and prints their IDs.
import assert from "node:assert/strict";
import { DataTypes, type Model, Sequelize } from "sequelize";
import { id } from "./sequelize.js";

const sequelize = new Sequelize(process.env.DATABASE_URL!, { logging: false, define: { timestamps: false } });
const Customer = sequelize.define("customer", { id });
const Order = sequelize.define("order", { id, item: DataTypes.TEXT });
Customer.hasMany(Order);
await sequelize.sync();

const customerId = (await Customer.create()).get("id");
const tea = { customerId, item: "tea" };
const made = [
  await Order.build(tea).save(),
  await Order.create(tea),
  (await Order.findOrCreate({ where: { customerId, item: "bun" } }))[0],
  ...(await Order.bulkCreate(Array.from({ length: 97 }, () => tea))),
];
const sent = (rows: Model | Model[] | null) => JSON.parse(JSON.stringify(rows));
const keys: string[] = sent(made).map((order: { id: string }) => order.id);

assert.deepEqual(sent(await Order.findByPk(keys[50])), { id: keys[50], ...tea });
assert.deepEqual(sent(await Order.findAll({ where: { id: [keys[50], keys[52]] } })), sent([made[50], made[52]]));
const nested = await Customer.findOne({ include: Order, order: [[Order, "id", "ASC"]] });
assert.deepEqual(sent(nested), { id: customerId, orders: sent(made) });

console.log(keys.join("\n"));
await sequelize.close();
