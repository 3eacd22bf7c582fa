// Makes orders through Kysely, reads them back in each of its ways, and prints their IDs.
import assert from "node:assert/strict";
import { jsonArrayFrom, jsonObjectFrom } from "kysely/helpers/postgres";
import { ids } from "./ids.js";
import { db as pages } from "./kysely.js";

const db = pages.withTables<{ customers: { id: string; name: string } }>();
const ada = { id: String(2n ** 63n - 1n), name: "Adá" };
const made = Array.from({ length: 100 }, () => ({ id: ids.nextString(), customer_id: ada.id, item: "tea" }));
await db.insertInto("customers").values(ada).execute();
await db.insertInto("orders").values(made).execute();

const orders = db.selectFrom("orders").selectAll("orders").orderBy("orders.id");
assert.deepEqual(await orders.innerJoin("customers", "customers.id", "customer_id").execute(), made);
assert.deepEqual(await orders.where("id", "=", made[50].id).execute(), [made[50]]);
assert.deepEqual(await orders.where("id", "in", [made[50].id, made[52].id]).execute(), [made[50], made[52]]);

const customer = (id: string) => jsonObjectFrom(db.selectFrom("customers").select(["id", "name"]).where("id", "=", id));
const withCustomer = db.selectFrom("orders").select(["id", "customer_id", "item", customer(ada.id).as("customer")]);
const nested = await db
  .selectNoFrom([jsonArrayFrom(withCustomer).as("orders"), customer("0").as("nobody")])
  .executeTakeFirstOrThrow();
nested.orders.sort((one, other) => one.id.localeCompare(other.id));
assert.deepEqual(nested, { orders: made.map((order) => ({ ...order, customer: ada })), nobody: null });

await db.insertInto("customers").values({ id: "5", name: "Bo" }).execute();
const small = db.selectFrom("customers").select(["id", customer("5").as("nested")]);
assert.deepEqual(await small.where("id", "=", "5").execute(), [{ id: "5", nested: { id: 5, name: "Bo" } }]);

console.log(made.map((order) => order.id).join("\n"));
await db.destroy();
