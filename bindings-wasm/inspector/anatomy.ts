/** Where the fields of each kind of ID stand. */

import { Layout, parseId, type Reading } from "../js/index.js";

/** The name and width of each field, from high bits to low. */
export type Widths = [name: string, bits: number][];

export interface Anatomy {
  id: bigint;
  widths: Widths;
  /** The fields that read best in hex. */
  opaque: string[];
  labels: Readonly<Record<string, string>>;
}

const OPAQUE = ["random", "hash", "custom", "node", "data"];

export function snowflakeAnatomy(layout: Layout, id: string): Anatomy {
  const decoded = layout.decode(id);
  return { id: decoded.id, widths: Object.entries(layout.fieldBits), opaque: [], labels: decoded.labels };
}

/** Nothing for a timestamp, or for a tweet from before they were Snowflakes. */
export function anatomyOf({ kind, layout, id, unixMs, fields }: Reading): Anatomy | undefined {
  const fixed = (bits: bigint, widths: Widths): Anatomy => ({ id: bits, widths, opaque: OPAQUE, labels: {} });
  switch (kind) {
    case "snowflake":
      return layout === null || unixMs === null ? undefined : snowflakeAnatomy(new Layout(layout), id);
    case "uuid":
      return fixed(BigInt(`0x${id.replaceAll("-", "")}`), uuidWidths(fields["version"]));
    case "objectid":
      return fixed(BigInt(`0x${id}`), Object.entries({ time: 32, random: 40, counter: 24 }));
    case "ulid":
      return fixed(ulidBits(id), Object.entries({ time: 48, random: 80 }));
    case "timestamp":
      return undefined;
  }
}

/** RFC 9562 fixes the version and the variant, which leaves stretches of 48, 12 and 62 bits. */
function uuidWidths(version: number | undefined): Widths {
  type Stretch = Record<string, number>;
  const around = (high: Stretch, middle: string, low: Stretch): Widths =>
    [high, { version: 4, [middle]: 12, variant: 2 }, low].flatMap((stretch) => Object.entries(stretch));
  const filledWith = (name: string) => around({ [name]: 48 }, name, { [name]: 62 });
  switch (version) {
    case 1:
      return around({ time_low: 32, time_mid: 16 }, "time_high", { clock_seq: 14, node: 48 });
    case 2:
      return around({ local_id: 32, time_mid: 16 }, "time_high", { clock_seq: 6, domain: 8, node: 48 });
    case 3:
    case 5:
      return filledWith("hash");
    case 4:
      return filledWith("random");
    case 6:
      return around({ time_high: 32, time_mid: 16 }, "time_low", { clock_seq: 14, node: 48 });
    case 7:
      return around({ time: 48 }, "random", { random: 62 });
    case 8:
      return filledWith("custom");
    default:
      return [["data", 128]];
  }
}

/** `parseId` reads 64 bits at most, so a ULID goes through it in three pieces. */
function ulidBits(ulid: string): bigint {
  const pieces = [ulid.slice(0, 10), ulid.slice(10, 18), ulid.slice(18)];
  return pieces.reduce((bits, piece) => (bits << 40n) | parseId(piece.padStart(13, "0"), "crockford32"), 0n);
}
