// Reads an order through a driver with no options, and prints its ID or the refusal, with each type of column.
import { drizzle } from "drizzle-orm/node-postgres";
import { bigint, pgTable } from "drizzle-orm/pg-core";
import * as schema from "./schema.mjs";

const config = { schema, mode: "default" as const };
const db = drizzle(process.env.DATABASE_URL!, config);
const drizzlesOwn = pgTable("orders", { id: bigint("id", { mode: "bigint" }) });

const reads = {
  "Drizzle's bigint": async () => (await db.select().from(drizzlesOwn))[0].id,
  select: async () => (await db.select().from(schema.orders))[0].id,
  with: async () => (await db.query.customers.findFirst({ with: { orders: true } }))!.orders[0].id,
};
for (const [name, read] of Object.entries(reads))
  console.log(`${name}: ${await read().catch((error) => error.code ?? error)}`);
await db.$client.end();
