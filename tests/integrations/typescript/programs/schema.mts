// Three levels of tables around the page's own, for Drizzle's relational queries.
import { relations } from "drizzle-orm";
import { pgTable, text } from "drizzle-orm/pg-core";
import { ids } from "./ids.js";
import { orders, snowflake } from "./tables.js";

export { orders };
export const customers = pgTable("customers", {
  id: snowflake().primaryKey().$defaultFn(ids.nextString),
  name: text().notNull(),
});
export const notes = pgTable("notes", {
  id: snowflake().primaryKey().$defaultFn(ids.nextString),
  orderId: snowflake("order_id").notNull(),
});

export const ofCustomers = relations(customers, ({ many }) => ({ orders: many(orders) }));
export const ofOrders = relations(orders, ({ one, many }) => ({
  customer: one(customers, { fields: [orders.customerId], references: [customers.id] }),
  notes: many(notes),
}));
export const ofNotes = relations(notes, ({ one }) => ({
  order: one(orders, { fields: [notes.orderId], references: [orders.id] }),
}));
