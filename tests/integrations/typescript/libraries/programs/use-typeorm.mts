// Makes orders through TypeORM, reads them back in each of its ways, and prints their IDs.
import assert from "node:assert/strict";
import { Column, DataSource, Entity, In, ManyToOne, OneToMany } from "typeorm";
import { WithId } from "./typeorm.js";

@Entity("customers")
class Customer extends WithId {
  @OneToMany(() => Order, (order) => order.customer, { cascade: true }) orders!: Order[];
}

@Entity("orders")
class Order extends WithId {
  @Column("text") item!: string;
  @ManyToOne(() => Customer, (customer) => customer.orders) customer!: Customer;
}

const url = process.env.DATABASE_URL!;
const type = url.startsWith("mysql") ? "mysql" : "postgres";
const extra = type === "mysql" ? { allowPublicKeyRetrieval: true } : {};
const source = await new DataSource({ type, url, extra, entities: [Customer, Order], synchronize: true }).initialize();
const { manager } = source;

const orders = Array.from({ length: 100 }, () => manager.create(Order, { item: "tea" }));
const ada = await manager.save(manager.create(Customer, { orders }));
const keysOf = (rows: Order[]) => rows.map((row) => row.id).toSorted();
const keys = keysOf(ada.orders);

for (const relationLoadStrategy of ["join", "query"] as const) {
  const [found] = await manager.find(Customer, { relations: { orders: true }, relationLoadStrategy, take: 1 });
  assert.deepEqual([found.id, keysOf(found.orders)], [ada.id, keys]);
}
const page = await manager.find(Order, { relations: { customer: true }, order: { id: "ASC" }, skip: 50, take: 3 });
assert.deepEqual(keysOf(page), keys.slice(50, 53));
assert.deepEqual(keysOf(await manager.findBy(Order, { id: In([keys[50], keys[52]]) })), [keys[50], keys[52]]);
assert.equal((await manager.update(Order, keys[50], { item: "jam" })).affected, 1);
assert.deepEqual(keysOf(await manager.findBy(Order, { item: "jam" })), [keys[50]]);

await assert.rejects(manager.insert(Order, { item: "plain" }), /null value|doesn't have a default value/);

console.log(keys.join("\n"));
await source.destroy();
