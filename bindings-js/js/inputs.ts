/** The types of the arguments that many calls take. */

/** An ID as a bigint or as decimal text. A number is taken only up to 2^53 - 1, above which it has lost digits. */
export type Id = bigint | string | number;
/**
 * A Date; an instant of Day.js, Luxon or Temporal; RFC 3339 text with an offset; a bare date (UTC); or a number with its
 * unit, such as "1499074940s".
 */
export type TimeInput =
  | Date
  | string
  | { toDate(): Date }
  | { toJSDate(): Date }
  | { epochNanoseconds: bigint; [Symbol.toStringTag]: string };
/** A preset's name, a spec, or a `Layout` from any copy of either package. */
export type LayoutInput = string | { readonly tickUs: number; readonly fieldBits: Record<string, number> };
/** Values by field name: integers, digits or labels. */
export type FieldValues = Readonly<Record<string, number | bigint | string>>;
/** A UUID as 16 bytes, or as text: hyphenated or not, in braces, or as a URN. */
export type UuidInput = string | Uint8Array;
