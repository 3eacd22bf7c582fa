// Queues each of a hundred neighbouring IDs twice, and prints the ID of each job that a worker runs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { Queue, Worker } from "bullmq";
import { ship } from "./bullmq.js";

const connection = { url: process.env.DATABASE_URL };
const queue = new Queue("orders", { connection });
const keys = Array.from({ length: 100 }, (_, step) => String(175928847299117063n + BigInt(step)));
for (const key of [...keys, ...keys]) await ship(queue, key);

const worker = new Worker("orders", async (job) => console.log(job.data.id), { connection });
await once(worker, "drained");
await worker.close();

// BullMQ refuses the digits that a number prints as, so without a prefix only some IDs would fail.
await assert.rejects(queue.add("ship", {}, { jobId: "175928847299117060" }), /cannot be integers/);
assert.equal((await queue.add("ship", {}, { jobId: "175928847299117063" })).id, "175928847299117063");
await queue.close();
