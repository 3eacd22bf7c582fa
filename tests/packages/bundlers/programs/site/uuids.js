import { decodeUuid, uuid5, uuid7 } from "snowmint";

export function report() {
  return { version: decodeUuid(uuid7()).version, named: uuid5("dns", "www.example.com") };
}
