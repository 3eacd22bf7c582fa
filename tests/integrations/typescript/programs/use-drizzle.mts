// Makes orders through Drizzle, reads them back in each of its ways, and prints their IDs.
import assert from "node:assert/strict";
import { between, eq, gt, inArray, isNull, max, type SQL, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { pool } from "./postgres.js";
import * as schema from "./schema.mjs";

const { customers, orders, notes } = schema;
// Only MySQL's driver reads `mode`.
const config = { schema, mode: "default" as const };
const db = drizzle(pool, config);

const ada = { id: String(2n ** 63n - 1n), name: 'Ada "175928847299117063" \\' };
await db.insert(customers).values(ada);
await db.insert(orders).values(Array.from({ length: 100 }, () => ({ customerId: ada.id, item: "tea" })));
const made = await db.select().from(orders).orderBy(orders.id);
const keys: string[] = made.map((order) => order.id);
// These lie on both sides of 2^53.
const written = keys.map((orderId, index) => ({ id: String(2n ** 53n - 50n + BigInt(index)), orderId }));
await db.insert(notes).values(written);

const joined = db.select().from(orders).innerJoin(customers, eq(orders.customerId, customers.id));
assert.deepEqual(
  await joined.orderBy(orders.id),
  made.map((order) => ({ orders: order, customers: ada })),
);
assert.deepEqual(await db.select({ last: max(orders.id) }).from(orders), [{ last: keys[99] }]);

const nested = await db.transaction((transaction) =>
  transaction.query.customers.findFirst({
    with: { orders: { orderBy: orders.id, with: { customer: true, notes: { with: { order: true } } } } },
  }),
);
assert.deepEqual(nested, {
  ...ada,
  orders: made.map((order, index) => ({ ...order, customer: ada, notes: [{ ...written[index], order }] })),
});

// A database that compared text with a BIGINT as floats would match an ID's neighbours too.
const found = (condition: SQL) => db.select().from(orders).where(condition).orderBy(orders.id);
assert.deepEqual(await found(eq(orders.id, keys[50])), [made[50]]);
assert.deepEqual(await found(inArray(orders.id, [keys[50], keys[52]])), [made[50], made[52]]);
assert.deepEqual(await found(between(orders.id, keys[50], keys[52])), made.slice(50, 53));
assert.deepEqual(await found(gt(orders.id, keys[50])), made.slice(51));
for (const id of [sql.param(keys[50], orders.id), BigInt(keys[50])]) {
  assert.deepEqual(await found(sql`coalesce(${orders.id}, 0) = ${id}`), [made[50]]);
}

await assert.rejects(found(eq(orders.id, JSON.parse(keys[50]))), { code: "unsafe_number" });
await assert.rejects(found(eq(orders.id, `${keys[50]}x`)), { code: "invalid_id" });

// Drizzle passes a column's type a null only from a placeholder.
await db
  .insert(orders)
  .values({ customerId: sql.placeholder("customerId"), item: "jam" })
  .execute({ customerId: null });
const [unclaimed] = await found(isNull(orders.customerId));

console.log([...keys, unclaimed.id].join("\n"));
await pool.end();
