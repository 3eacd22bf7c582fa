import { rust } from "./rust.js";

const beyondDate = rust("beyondDate");

/** A Snowflake ID with its time and fields. */
export class Decoded {
  /** The ID itself. */
  declare readonly id: bigint;
  /** The start of its tick in Unix milliseconds. */
  declare readonly unixMs: number;
  /** The value of every field but time. */
  declare readonly fields: Readonly<Record<string, number>>;
  /** The label of each field whose value has one. */
  declare readonly labels: Readonly<Record<string, string>>;

  /** @internal */
  constructor(id: bigint, unixMs: number, fields: Record<string, number>, labels: Record<string, string>) {
    this.id = id;
    this.unixMs = unixMs;
    this.fields = fields;
    this.labels = labels;
  }

  /** The start of its tick. Throws `invalid_time` past the range of a Date. */
  get time(): Date {
    const date = new Date(this.unixMs);
    return Number.isNaN(date.getTime()) ? beyondDate(this.unixMs).value<never>(0) : date;
  }

  /** The same, with the ID as a string. */
  toJSON(): Pick<Decoded, "unixMs" | "fields" | "labels"> & { id: string; time: string | null } {
    const { id, unixMs, fields, labels } = this;
    return { id: id.toString(), unixMs, time: new Date(unixMs).toJSON(), fields, labels };
  }
}
