/** Jest runs a test in a realm of its own, while the addon makes its results in the main one. */

import { addon } from "./addon.js";

/** Makes a result's dates, arrays and objects again, so that `instanceof` and strict comparisons know them. */
function remade(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Array.from(value, remade);
  if (Object.prototype.toString.call(value) === "[object Date]") return new Date((value as Date).getTime());
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, remade(item)]));
}

/** @internal Brings a result of the addon's into this module's realm. */
export const adopt =
  Object.getPrototypeOf(addon.call("presets", [])) === Array.prototype ? (value: unknown) => value : remade;
