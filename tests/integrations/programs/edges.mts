// Public IDs and layouts in Hono, tRPC and zod. It is both type-checked and run.
import assert from "node:assert/strict";
import { sValidator } from "@hono/standard-validator";
import type { StandardSchemaV1 } from "@standard-schema/spec";
import { initTRPC } from "@trpc/server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { type } from "arktype";
import { Hono } from "hono";
import { IdCodec, Layout, isUuid, typeid, type PublicId } from "snowmint";
import { z } from "zod";

const [KEY, ID] = ["a-key-for-these-tests-0123456789-abcdef", 175928847299117063n];
const orders = new IdCodec("ord", KEY);
const users = new IdCodec("user", KEY, { kind: "uuid" });
const layout = new Layout("discord");

const text: `ord_${string}` = orders.encode(ID);
const user: PublicId<"user"> = users.encode("017f22e2-79b0-7cc3-98c4-dc0c0c07398f");
const keys: [bigint, string, bigint[]] = [orders.decode(text as string), users.decode(user), [text].map(orders.decode)];
assert.deepEqual(keys, [ID, "017f22e2-79b0-7cc3-98c4-dc0c0c07398f", [ID]]);
// @ts-expect-error: a user's ID is not an order's.
assert.throws(() => orders.decode(user), { code: "invalid_id" });
// @ts-expect-error: nor is a TypeID with another prefix.
assert.ok(typeid("user") satisfies PublicId<"ord">);
// @ts-expect-error: a codec for UUIDs takes no integer.
assert.throws(() => users.encode(ID), { code: "invalid_id" });

const schemas: [StandardSchemaV1<PublicId<"ord">, bigint>, StandardSchemaV1<unknown, bigint>] = [orders, layout];
const { proxy, revoke } = Proxy.revocable({}, {});
revoke();
for (const odd of [proxy, Symbol(), () => text, { toString: () => text }, new Error(text), undefined]) {
  assert.deepEqual([orders.isValid(odd), layout.isValid(odd), isUuid(odd)], [false, false, false]);
  for (const schema of schemas) assert.ok((await schema["~standard"].validate(odd)).issues);
}

const byZod = z.object({ id: z.string().refine(orders.isValid).transform(orders.decode) });
const app = new Hono()
  .get("/ark/:id", sValidator("param", type({ id: orders })), (c) => c.text(`${c.req.valid("param").id + 1n}`))
  .get("/zod/:id", sValidator("param", byZod), (c) => c.text(`${c.req.valid("param").id + 1n}`))
  .get("/raw/:id", sValidator("param", type({ id: layout })), (c) => c.text(`${c.req.valid("param").id + 1n}`))
  .post("/body", sValidator("json", orders), (c) => c.text(`${c.req.valid("json") + 1n}`));

const t = initTRPC.create();
const router = t.router({
  order: t.procedure.input(orders).query(({ input }) => `${input + 1n}`),
  raw: t.procedure.input(layout).query(({ input }) => `${input + 1n}`),
});

function trpc(procedure: string, input: unknown): Promise<Response> {
  const req = new Request(`http://localhost/${procedure}?input=${encodeURIComponent(JSON.stringify(input))}`);
  return fetchRequestHandler({ endpoint: "", req, router });
}

async function post(body: unknown): Promise<Response> {
  const headers = { "content-type": "application/json" };
  return app.request("/body", { method: "POST", body: JSON.stringify(body), headers });
}

const publicWays = (id: string) => [app.request(`/ark/${id}`), app.request(`/zod/${id}`), post(id), trpc("order", id)];
const rawWays = (id: string) => [app.request(`/raw/${id}`), trpc("raw", id)];

for (const reply of await Promise.all([...publicWays(text), ...rawWays(`${ID}`)])) {
  assert.match(await reply.text(), new RegExp(`${ID + 1n}`));
}
const refused = [
  ...[`${ID}`, user, text.slice(0, -1), `ord_${"0".repeat(26)}`, "z".repeat(70_000)].flatMap(publicWays),
  ...["-1", "1e18", `${2n ** 63n}`, `${2n ** 64n}`, text].flatMap(rawWays),
  ...[1, null, [text]].flatMap((value) => [post(value), trpc("order", value)]),
  trpc("raw", Number(ID)),
];
assert.deepEqual(new Set((await Promise.all(refused)).map((reply) => reply.status)), new Set([400]));
