// These must compile. `habits.cjs` checks what they do.
import dayjs from "dayjs";
import { Temporal } from "temporal-polyfill";
import { IdGenerator, Layout, inferLayout, layoutSql, nanoid, objectId, parseId, ulid, uuid7 } from "snowmint";
import * as wasm from "snowmint-wasm";

class Entity {
  name = "";
}
const onCreate: ((entity: Entity, manager: Map<string, Entity>) => string)[] = [uuid7, ulid, nanoid, objectId];
const made: string[] = [...Array.from({ length: 3 }, nanoid), ...Array.from({ length: 3 }, uuid7)];
const read: bigint[] = ["1", "2"].map(parseId);
const usual: [Parameters<typeof nanoid>, Parameters<typeof parseId>] = [[10], ["1", "hex"]];
const foreign = new wasm.Layout("discord");
const layouts: Layout[] = [new Layout(foreign), new IdGenerator(foreign, { worker: 1, process: 1 }).layout];
const sql: string = layoutSql(foreign, "id", "duckdb");
const bounds = foreign.bounds(dayjs("2020-01-01"), Temporal.Now.instant());

export const results = [onCreate, made, read, usual, layouts, sql, bounds, inferLayout];
export const mistakes = () => [
  // @ts-expect-error
  uuid7({ tiem: new Date() }),
  // @ts-expect-error
  uuid7(1e12),
  // @ts-expect-error
  parseId("10", 16),
];
