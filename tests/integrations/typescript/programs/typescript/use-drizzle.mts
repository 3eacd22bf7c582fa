// Makes orders through Drizzle, and prints their IDs.
import assert from "node:assert/strict";
import { eq, relations } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { customers, orders } from "./tables.js";

const ordersOfCustomers = relations(customers, ({ many }) => ({ orders: many(orders) }));
const customerOfOrders = relations(orders, ({ one }) => ({
  customer: one(customers, { fields: [orders.customerId], references: [customers.id] }),
}));
const db = drizzle(process.env.DATABASE_URL!, { schema: { customers, orders, ordersOfCustomers, customerOfOrders } });

const [ada] = await db.insert(customers).values({ name: "Ada" }).returning();
const rows = Array.from({ length: 100 }, () => ({ customerId: ada.id, item: "tea" }));
const made = await db.insert(orders).values(rows).returning();
const keys: bigint[] = made.map((order) => order.id);

const joined = await db
  .select()
  .from(orders)
  .innerJoin(customers, eq(orders.customerId, customers.id))
  .orderBy(orders.id);
assert.deepEqual(
  joined,
  made.map((order) => ({ orders: order, customers: ada })),
);

// The page warns of this. When it fails, Drizzle has stopped rounding, and the warning can go.
const nested = await db.query.customers.findFirst({ with: { orders: { orderBy: orders.id } } });
assert.deepEqual(
  nested!.orders.map((order) => order.id),
  keys.map((key) => BigInt(Number(key))),
);

console.log(keys.join("\n"));
await db.$client.end();
