import { Layout, uuid7 } from "snowmint";

// The whole module arrives after a smaller one has made a layout.
export async function report() {
  const [standard, first] = [new Layout("standard"), uuid7()];
  const { generatorFor } = await import("./late.js");
  return { worker: standard.decode(generatorFor(standard).next()).fields.worker, sorted: first < uuid7() };
}
