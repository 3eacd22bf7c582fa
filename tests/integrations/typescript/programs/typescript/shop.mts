// A shop, grown from the page's Fastify application, that takes IDs in paths, query strings and bodies. It prints its port.
import { eq, gt, inArray } from "drizzle-orm";
import { app, db, id, order } from "./fastify.js";
import { toId } from "./ids.js";
import { customers, orders } from "./tables.js";

const text = { type: "string" };
const array = (items: object) => ({ type: "array", items });
const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
const customer = object({ id, name: text, orders: array(order) });

app.post<{ Body: { name: string; items: string[] } }>(
  "/customers",
  { schema: { body: object({ name: text, items: { ...array(text), minItems: 1 } }), response: { 200: customer } } },
  ({ body }) =>
    db.transaction(async (transaction) => {
      const [row] = await transaction.insert(customers).values({ name: body.name }).returning();
      const rows = body.items.map((item) => ({ customerId: row.id, item }));
      return { ...row, orders: await transaction.insert(orders).values(rows).returning() };
    }),
);

app.get<{ Params: { id: string } }>(
  "/customers/:id",
  { schema: { params: object({ id }), response: { 200: customer } } },
  async ({ params }, reply) => {
    const [row] = await db
      .select()
      .from(customers)
      .where(eq(customers.id, toId(params.id)));
    if (!row) return reply.callNotFound();
    return { ...row, orders: await db.select().from(orders).where(eq(orders.customerId, row.id)).orderBy(orders.id) };
  },
);

app.post<{ Body: { customerId: string; item: string } }>(
  "/orders",
  { schema: { body: object({ customerId: id, item: text }), response: { 200: order } } },
  async ({ body }, reply) => {
    const customerId = toId(body.customerId);
    if ((await db.$count(customers, eq(customers.id, customerId))) === 0) return reply.callNotFound();
    return (await db.insert(orders).values({ customerId, item: body.item }).returning())[0];
  },
);

app.get<{ Querystring: { after: string } }>(
  "/orders",
  { schema: { querystring: object({ after: id }), response: { 200: array(order) } } },
  async ({ query }) =>
    db
      .select()
      .from(orders)
      .where(gt(orders.id, toId(query.after)))
      .orderBy(orders.id)
      .limit(20),
);

app.post<{ Body: { ids: string[] } }>(
  "/cancellations",
  { schema: { body: object({ ids: array(id) }), response: { 200: object({ ids: array(id) }) } } },
  async ({ body }) => {
    const rows = await db
      .delete(orders)
      .where(inArray(orders.id, body.ids.map(toId)))
      .returning();
    return { ids: rows.map((row) => row.id) };
  },
);

app.get("/openapi.json", { schema: { hide: true } }, async () => app.swagger());

console.log(new URL(await app.listen({ host: "127.0.0.1", port: 0 })).port);
