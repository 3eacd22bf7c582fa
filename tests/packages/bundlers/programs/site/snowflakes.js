import { IdGenerator, Layout } from "snowmint";

export function report() {
  const ids = new IdGenerator("standard", { worker: 7 }, { state: "process" });
  return {
    worker: ids.layout.decode(ids.nextString()).fields.worker,
    time: new Layout("discord").decode("175928847299117063").time,
  };
}
