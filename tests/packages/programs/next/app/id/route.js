import { IdGenerator } from "snowmint";

const ids = new IdGenerator("standard", { worker: 7 });

export function GET() {
  return Response.json(ids.layout.decode(ids.next()));
}
