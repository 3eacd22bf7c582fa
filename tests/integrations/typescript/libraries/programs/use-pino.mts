// Logs one ID as text and as a bigint.
import { pino } from "pino";
import { ids } from "./ids.js";

const text = ids.nextString();
pino().info({ text, bigint: BigInt(text) });
