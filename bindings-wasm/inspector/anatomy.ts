/** Where the fields of each kind of ID stand. */

import { Layout, type Reading } from "../js/index.js";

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
const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const BASE32_HEX = "0123456789abcdefghijklmnopqrstuv";
const BASE62 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

export function snowflakeAnatomy(layout: Layout, id: string): Anatomy {
  const decoded = layout.decode(id);
  return { id: decoded.id, widths: Object.entries(layout.fieldBits), opaque: [], labels: decoded.labels };
}

/** Nothing for a time, for an ID of no known layout, or for a tweet from before they were Snowflakes. */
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
      return fixed(crockfordBits(id), Object.entries({ time: 48, random: 80 }));
    case "typeid": {
      const uuid = crockfordBits(id.slice(id.lastIndexOf("_") + 1));
      return fixed(uuid, uuidWidths(unixMs === null ? undefined : Number((uuid >> 76n) & 0xfn)));
    }
    case "ksuid":
      return fixed(spelt(id, BASE62), Object.entries({ time: 32, random: 128 }));
    case "xid":
      // Its last digit has four bits to spare.
      return fixed(spelt(id, BASE32_HEX) >> 4n, Object.entries({ time: 32, machine: 24, pid: 16, counter: 24 }));
    case "linkedin":
      return fixed(BigInt(id), Object.entries({ time: 42, data: 22 }));
    case "timestamp":
    case "filetime":
    case "webkit":
    case "dotnet":
    case "overflowed":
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

/** The library has already checked the digits. */
function spelt(digits: string, alphabet: string): bigint {
  return [...digits].reduce((bits, digit) => bits * BigInt(alphabet.length) + BigInt(alphabet.indexOf(digit)), 0n);
}

/** I, L and O stand for the digits that they look like. */
function crockfordBits(digits: string): bigint {
  return spelt(digits.toUpperCase().replace(/[IL]/g, "1").replaceAll("O", "0"), CROCKFORD);
}
