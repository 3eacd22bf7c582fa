import { bindMethods } from "../../bindings-js/js/bind-methods.js";
import type { FieldValues, LayoutInput, TimeInput } from "../../bindings-js/js/inputs.js";
import { options } from "../../bindings-js/js/options.js";
import { platform } from "../../bindings-js/js/platform.js";
import { shapeOf } from "../../bindings-js/js/shape.js";
import { Kept, rust } from "../../bindings-js/js/rust.js";

const newBackfill = rust("newBackfill");
const backfill = rust("backfill");

/** Gives IDs for rows from the past. They differ from those of every run that shares the state folder. */
export class Backfill {
  readonly #kept: Kept;

  /** @param fields Values that no generator had at those times: set a worker aside for back-filling. */
  constructor(layout: LayoutInput, fields?: FieldValues) {
    const { kept } = shapeOf(layout);
    this.#kept = new Kept(newBackfill(kept.number, options(fields), platform.stateVariable())).collected();
    bindMethods<Backfill>(this, ["next"]);
  }

  /** An ID with this time or, if its tick is full, one less than a second later. Times may come in any order. */
  next(time: TimeInput): bigint {
    return backfill(this.#kept.number, time).bigint(0);
  }
}
