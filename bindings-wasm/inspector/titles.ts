/** What each reading is called. */

import type { Reading } from "../js/index.js";

const TITLES = {
  objectid: "ObjectId",
  ulid: "ULID",
  typeid: "TypeID",
  ksuid: "KSUID",
  xid: "xid",
  linkedin: "LinkedIn post",
  filetime: "Windows FILETIME",
  webkit: "WebKit time",
  dotnet: "Ticks of .NET",
  overflowed: "Overflowed ID",
};

export function titleOf({ kind, layout, unit, fields, note }: Reading): string {
  switch (kind) {
    case "snowflake":
      // A Discord link has up to three IDs of one layout, and only their notes tell them apart.
      return /^The (Discord (?:message|channel|server))/.exec(note)?.[1] ?? `Snowflake · ${layout}`;
    case "uuid":
      return "version" in fields ? `UUID v${fields["version"]}` : "UUID";
    case "timestamp":
      return unit === null ? "Date" : `Unix time · ${unit}`;
    default:
      return TITLES[kind];
  }
}
