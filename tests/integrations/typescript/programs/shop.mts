// A shop on the page's Fastify application, which takes IDs in paths, query strings and bodies. It prints its port.
import { eq, gt, inArray } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { app, id } from "./fastify.js";
import { pool } from "./postgres.js";
import * as schema from "./schema.mjs";

const { customers, orders } = schema;
const db = drizzle(pool, { schema });

const text = { type: "string" };
const array = (items: object) => ({ type: "array", items });
const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
const byId = { schema: { params: object({ id }) } };

app.post<{ Body: { name: string; items: string[] } }>(
  "/customers",
  { schema: { body: object({ name: text, items: { ...array(text), minItems: 1 } }) } },
  ({ body }) =>
    db.transaction(async (transaction) => {
      const [row] = await transaction.insert(customers).values({ name: body.name }).returning();
      const rows = body.items.map((item) => ({ customerId: row.id, item }));
      return { ...row, orders: await transaction.insert(orders).values(rows).returning() };
    }),
);

app.get<{ Params: { id: string } }>("/customers/:id", byId, async ({ params }, reply) => {
  const where = eq(customers.id, params.id);
  const row = await db.query.customers.findFirst({ where, with: { orders: { orderBy: orders.id } } });
  return row ?? reply.callNotFound();
});

app.get<{ Params: { id: string } }>("/orders/:id", byId, async ({ params }, reply) => {
  const [row] = await db.select().from(orders).where(eq(orders.id, params.id));
  return row ?? reply.callNotFound();
});

app.post<{ Body: { customerId: string; item: string } }>(
  "/orders",
  { schema: { body: object({ customerId: id, item: text }) } },
  async ({ body: { customerId, item } }, reply) => {
    if ((await db.$count(customers, eq(customers.id, customerId))) === 0) return reply.callNotFound();
    return (await db.insert(orders).values({ customerId, item }).returning())[0];
  },
);

app.get<{ Querystring: { after: string } }>(
  "/orders",
  { schema: { querystring: object({ after: id }) } },
  async ({ query }) => db.select().from(orders).where(gt(orders.id, query.after)).orderBy(orders.id).limit(20),
);

app.post<{ Body: { ids: string[] } }>(
  "/cancellations",
  { schema: { body: object({ ids: array(id) }) } },
  async ({ body }) => {
    const rows = await db.delete(orders).where(inArray(orders.id, body.ids)).returning();
    return { ids: rows.map((row) => row.id) };
  },
);

console.log(new URL(await app.listen({ host: "127.0.0.1", port: 0 })).port);
