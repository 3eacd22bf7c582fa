// Gives MikroORM each maker of IDs as `onCreate`, and prints the orders' keys.
import assert from "node:assert/strict";
import { BigIntType, Entity, MikroORM, PrimaryKey, Property } from "@mikro-orm/postgresql";
import { nanoid, objectId, ulid, uuid4, uuid7 } from "snowmint";
import { ids } from "./ids.js";

@Entity({ tableName: "orders" })
class Order {
  @PrimaryKey({ type: new BigIntType("string"), autoincrement: false, onCreate: ids.nextString }) id!: string;
  @Property({ type: "uuid", unique: true, onCreate: uuid7 }) uuid7!: string;
  @Property({ type: "uuid", unique: true, onCreate: uuid4 }) uuid4!: string;
  @Property({ type: "text", unique: true, onCreate: ulid }) ulid!: string;
  @Property({ type: "text", unique: true, onCreate: nanoid }) nanoid!: string;
  @Property({ type: "text", unique: true, onCreate: objectId }) objectId!: string;
  // A maker must not take these fields of an entity for its own options.
  @Property({ type: "datetime" }) time = new Date("2001-01-01T00:00:00Z");
  @Property({ type: "integer" }) size = 1;
}

const orm = await MikroORM.init({ entities: [Order], clientUrl: process.env.DATABASE_URL });
await orm.schema.createSchema();
const made = Array.from({ length: 100 }, () => new Order());
await orm.em.fork().persist(made).flush();

const found = await orm.em.fork().findAll(Order, { orderBy: { id: "asc" } });
assert.deepEqual(JSON.parse(JSON.stringify(found)), JSON.parse(JSON.stringify(made)));
for (const order of found) {
  assert.equal(typeof order.id, "string");
  assert.ok(order.ulid > ulid(new Date("2020-01-01T00:00:00Z")));
  assert.equal(order.nanoid.length, 21);
}

console.log(found.map((order) => order.id).join("\n"));
await orm.close();
