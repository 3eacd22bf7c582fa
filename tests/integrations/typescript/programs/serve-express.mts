// Serves orders from the page's Express application, and prints its port.
import type { AddressInfo } from "node:net";
import { eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { app } from "./express.js";
import { pool } from "./postgres.js";
import { orders } from "./tables.js";

const db = drizzle(pool);

app.get("/orders/:id", async (request, response) => {
  const [row] = await db.select().from(orders).where(eq(orders.id, request.params.id));
  // The key goes out as a bigint, as Prisma's would, for the replacer to write.
  if (row) response.json({ ...row, id: BigInt(row.id) });
  else response.status(404).json({});
});

const server = app.listen(0, "127.0.0.1", () => console.log(String((server.address() as AddressInfo).port)));
