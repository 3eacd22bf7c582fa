// Takes IDs for one worker from every copy of snowmint that this server has loaded, in turn.
export function GET() {
  const options = { state: "process", sequenceStart: "zero" };
  const copies = [...globalThis.generatorClasses].map((Generator) => new Generator("standard", { worker: 8 }, options));
  return Response.json(Array.from({ length: 1_000 }, () => copies.map((ids) => ids.nextString())));
}
