// Makes rows in every way that Prisma has, and prints the orders' IDs.
import assert from "node:assert/strict";
import { PrismaPg } from "@prisma/adapter-pg";
import { PrismaClient } from "./generated/client.js";
import { ids } from "./ids.js";
import { prisma } from "./prisma.js";

// One object serves for every order, so an ID that was left in it would be a duplicate.
const tea = { item: "tea" };
const absent = { id: 1n };
const ada = await prisma.customer.create({ data: { name: "Ada" } });
const hers = { ...tea, customerId: ada.id };
const first = await prisma.order.create({ data: hers });
const another = { orders: { create: tea } };
const onAda = (orders: object) => prisma.customer.update({ where: { id: ada.id }, data: { orders } });
const soldTo = (name: string) => ({ customer: { create: { name } } });
const noted = { notes: { create: [{}, {}] } };
const note = await prisma.note.create({ data: { orderId: first.id } });
const onNote = (order: object) => prisma.note.update({ where: { id: note.id }, data: { order } });

const ways: [orders: number, write: () => Promise<unknown>][] = [
  [2, () => prisma.order.createMany({ data: [hers, hers] })],
  [2, () => prisma.order.createManyAndReturn({ data: [hers, hers] })],
  [2, () => prisma.customer.create({ data: { name: "Bo", orders: { create: [tea, tea] } } })],
  [2, () => prisma.customer.create({ data: { name: "Cy", orders: { createMany: { data: [tea, tea] } } } })],
  [1, () => prisma.order.create({ data: { ...tea, customer: { create: { name: "Di" } } } })],
  [1, () => prisma.customer.upsert({ where: absent, create: { name: "Ed", ...another }, update: {} })],
  [1, () => prisma.customer.upsert({ where: { id: ada.id }, create: { name: "Ada" }, update: another })],
  [1, () => onAda({ create: tea })],
  [1, () => onAda({ connectOrCreate: [{ where: absent, create: tea }] })],
  [0, () => onAda({ connectOrCreate: { where: { id: first.id }, create: tea } })],
  [1, () => onAda({ upsert: { where: absent, create: tea, update: {} } })],
  [0, () => onAda({ update: [{ where: { id: first.id }, data: { item: "jam", ...noted } }] })],
  [0, () => onNote({ update: soldTo("Hal") })],
  [0, () => onNote({ update: { data: soldTo("Ike") } })],
  [0, () => onNote({ upsert: { create: hers, update: soldTo("Jo") } })],
  [1, () => onNote({ create: { ...tea, ...soldTo("Flo") } })],
  [
    2,
    () =>
      prisma.customer.create({
        data: {
          name: "Gus",
          orders: {
            create: [
              { ...tea, ...noted },
              { ...tea, ...noted },
            ],
          },
        },
      }),
  ],
  [1, () => prisma.$transaction((transaction) => transaction.order.create({ data: hers }))],
  [2, () => prisma.$transaction([prisma.order.create({ data: hers }), prisma.order.create({ data: hers })])],
];
for (const [orders, write] of ways) {
  const before = await prisma.order.count();
  await write();
  assert.equal(await prisma.order.count(), before + orders, String(write));
}
const jo = await prisma.customer.findUniqueOrThrow({ where: { name: "Jo" } });
assert.equal(await prisma.note.count(), 7);
assert.deepEqual(await prisma.order.findUnique({ where: { id: first.id } }), {
  ...first,
  item: "jam",
  customerId: jo.id,
});
assert.deepEqual(await prisma.order.findUnique({ where: { id: first.id } }).customer(), jo);

const given = { ...hers, id: ids.next(), details: { customer: { create: { name: "only JSON" } } } };
assert.deepEqual(await prisma.order.create({ data: given }), given);

const unextended = new PrismaClient({ adapter: new PrismaPg({ connectionString: process.env.DATABASE_URL }) });
await assert.rejects(unextended.order.create({ data: hers }), /Null constraint violation/);

const customers = await prisma.customer.findMany({ include: { orders: true } });
console.log(customers.flatMap(({ orders }) => orders.map((order) => order.id)).join("\n"));
await Promise.all([prisma.$disconnect(), unextended.$disconnect()]);
