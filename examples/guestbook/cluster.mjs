// The guestbook's Node server: four processes that store notes in the same table as the Python ones.
import cluster from "node:cluster";
import { createServer } from "node:http";
import pg from "pg";
import { IdCodec, IdGenerator, Lease } from "snowmint";

const PORT = Number(process.env.NODE_PORT ?? 8001);
const MAX_BYTES = 4_000_000;

// The layout, namespace, prefix and key are those of app.py, so the IDs never clash and the links work there.
const ids = new IdGenerator("standard", { worker: new Lease(process.env.DATABASE_URL, { namespace: "guestbook" }) });
const links = new IdCodec("note", process.env.SNOWMINT_KEY);

const database = new pg.Pool({ connectionString: process.env.DATABASE_URL });
// Unheard, the loss of an idle connection would end the process.
database.on("error", console.error);

/** @param {unknown} text */
const isNote = (text) =>
  typeof text === "string" && /^[^\0\p{Surrogate}]{1,280}$/u.test(text) && /\P{White_Space}/u.test(text);

/** @param {import("node:http").IncomingMessage} request */
async function readJson(request) {
  const chunks = [];
  let size = 0;
  // A body that is too long is still read to its end, so that its sender gets the answer.
  for await (const chunk of request) if ((size += chunk.length) <= MAX_BYTES) chunks.push(chunk);
  // Without `fatal`, the letters of another encoding would be stored as U+FFFD.
  return size > MAX_BYTES ? null : JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks)));
}

/**
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<[status: number, body: string]>}
 */
async function addNotes(request) {
  const { method, url, headers } = request;
  if (method !== "POST" || url !== "/notes") return [404, "Only POST /notes is served here."];
  const texts = headers["content-type"]?.startsWith("application/json") && (await readJson(request).catch(() => null));
  if (!Array.isArray(texts) || texts.length < 1 || texts.length > 1000 || !texts.every(isNote)) {
    return [400, "Send a JSON array, in UTF-8, of 1 to 1,000 notes, each of 1 to 280 characters and not blank."];
  }

  const made = await ids.batchAsync(texts.length);
  const insert = "INSERT INTO notes (id, text, server) SELECT unnest($1::bigint[]), unnest($2::text[]), $3";
  await database.query(insert, [made, texts, `Node ${process.pid}`]);
  return [201, JSON.stringify(Array.from(made, (id) => links.encode(id)))];
}

if (cluster.isPrimary) {
  for (let count = 0; count < 4; count++) cluster.fork();
} else {
  createServer(async (request, response) => {
    const [status, body] = await addNotes(request).catch((error) => {
      console.error(error);
      return [500, "The notes may not have been stored."];
    });
    response.writeHead(status, { "content-type": status === 201 ? "application/json" : "text/plain" }).end(body);
  }).listen(PORT, "127.0.0.1", () => console.log(`Node ${process.pid} listens on http://127.0.0.1:${PORT}`));
}
