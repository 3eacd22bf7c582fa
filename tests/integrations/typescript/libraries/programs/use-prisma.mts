// Makes orders through Prisma, sends them as JSON, and prints the IDs that a client reads.
import assert from "node:assert/strict";
import { PrismaPg } from "@prisma/adapter-pg";
import { jsonReplacer } from "snowmint";
import { PrismaClient } from "./generated/client.js";
import { exact, ids } from "./ids.js";

const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString: process.env.DATABASE_URL }) });
const sent = (row: unknown) => JSON.parse(JSON.stringify(row, jsonReplacer));

const create = Array.from({ length: 100 }, () => ({ id: ids.next() }));
const ada = await prisma.customer.create({ data: { id: ids.next(), orders: { create } } });
const orders = create.map(({ id }) => ({ id: String(id), customerId: String(ada.id) }));

const include = { orders: { orderBy: { id: "asc" } } } as const;
// Without the preview feature, this is the only strategy.
const queried = await prisma.customer.findFirst({ include, relationLoadStrategy: "query" });
assert.deepEqual(sent(queried), { id: String(ada.id), orders });
assert.deepEqual(sent(await prisma.order.findUnique({ where: { id: BigInt(exact(orders[50].id)) } })), orders[50]);

// The page warns of this. When it fails, Prisma has stopped rounding, and the warning can go.
const joined = await prisma.customer.findFirstOrThrow({ include, relationLoadStrategy: "join" });
assert.deepEqual(
  joined.orders.map(({ id }) => id),
  create.map(({ id }) => BigInt(Number(id))),
);

// @ts-expect-error A nested row needs an ID too.
const withoutId = prisma.customer.create({ data: { id: ids.next(), orders: { create: [{}] } } });
await assert.rejects(withoutId, /Argument `id` is missing/);

console.log(orders.map((order) => order.id).join("\n"));
await prisma.$disconnect();
