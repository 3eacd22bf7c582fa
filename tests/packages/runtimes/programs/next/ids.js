// The one file that imports snowmint. The page, the routes and the middleware all share it.
import { IdGenerator, Layout, decodeUuid, uuid7 } from "snowmint";

export const onHost = () => new IdGenerator("standard", { worker: 7 }, { state: "host" });

/** What this runtime makes of three calls. Only the addon has host state. */
export function report() {
  const made = {};
  try {
    made.unixMs = new Layout("discord").unixMs("175928847299117063");
    made.version = decodeUuid(uuid7()).version;
    made.id = onHost().nextString();
  } catch (error) {
    made.refusal = error.code;
  }
  return made;
}

// A server holds several bundled copies of this file, each with its own copy of snowmint's JavaScript.
(globalThis.generatorClasses ??= new Set()).add(IdGenerator);
