// Reads a nested order through Kysely and a plain pool, and prints its ID and what `exact` says of it.
import { Kysely, PostgresDialect } from "kysely";
import { jsonArrayFrom } from "kysely/helpers/postgres";
import { Pool } from "pg";
import { exact } from "./ids.js";

const pool = new Pool({ connectionString: process.env.DATABASE_URL });
const db = new Kysely<{ orders: { id: string } }>({ dialect: new PostgresDialect({ pool }) });

const [{ orders }] = await db.selectNoFrom(jsonArrayFrom(db.selectFrom("orders").select("id")).as("orders")).execute();
console.log(String(BigInt(orders[0].id)));
try {
  console.log(exact(orders[0].id));
} catch (error: any) {
  console.log(error.code);
}
await db.destroy();
