import { bindMethods } from "../../bindings-js/js/binding.js";
import { engine, flatten } from "../../bindings-js/js/engine.js";
import { coded } from "../../bindings-js/js/error.js";
import { Layout, type FieldValues, type TimeInput } from "../../bindings-js/js/layout.js";
import { addon } from "./addon.js";

/** Gives IDs for rows from the past. They differ from those of every run that shares the state folder. */
export class Backfill {
  readonly #native: { idAt(time: unknown): bigint };

  /** @param fields Values that no generator had at those times: set a worker aside for back-filling. */
  constructor(layout: Layout | string, fields?: FieldValues) {
    this.#native = coded(() => new addon.Backfill(String(new Layout(layout)), flatten(fields), engine.surroundings()));
    bindMethods<Backfill>(this, ["next"]);
  }

  /** An ID with this time or, if its tick is full, one less than a second later. Times may come in any order. */
  next(time: TimeInput): bigint {
    return coded(() => this.#native.idAt(time));
  }
}
