import { IdGenerator, decodeUuid } from "snowmint";
import { required } from "./required.cjs";

export function report() {
  return { shared: required.IdGenerator === IdGenerator, version: decodeUuid(required.uuid4()).version };
}
