// Sends the request on each line of its input, and prints the answer as JavaScript understood it.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { url, method, body } = JSON.parse(line);
  const response = await fetch(url, { method, body, headers: { "content-type": "application/json" } });
  const text = await response.text();
  const rounded = [];
  const note = (key, value) => {
    if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) rounded.push(key);
    return value;
  };
  const parsed = response.headers.get("content-type")?.includes("json") ? JSON.parse(text, note) : text;
  console.log(JSON.stringify({ status: response.status, body: parsed, rounded }));
}
