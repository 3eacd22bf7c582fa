/// <reference lib="esnext.disposable" preserve="true" />

import { bindMethods } from "./binding.js";
import { cached } from "./cache.js";
import { call, engine, flatten, type Issuer } from "./engine.js";
import { coded } from "./error.js";
import { Layout, type FieldValues } from "./layout.js";
import { IdSource, NO_SHORTCUTS, type Status } from "./source.js";

/** How a generator behaves. */
export interface GeneratorOptions {
  /** How far the clock may step back before calls throw `clock_moved_backwards`. Default 10,000. */
  maxRollbackMs?: number | undefined;
  /** How far ahead of the clock to take ticks, rather than wait, when the sequence is used up. Default 0. */
  borrowMs?: number | undefined;
  /** "random", the default, spreads IDs evenly over `id % n` shards at low rates. */
  sequenceStart?: "random" | "zero" | undefined;
  /** "process" keeps state in memory, so no other process may have the same field values. wasm needs it. */
  state?: "host" | "process" | undefined;
  /** An absolute path for host state, instead of SNOWMINT_STATE_DIR or the account's state folder. */
  stateDir?: string | undefined;
  /** For tests: gives Unix milliseconds. The generator then has private state and never waits. */
  clock?: (() => number) | undefined;
}

/** A `Lease`, which only the Node package has. */
export interface Leased {
  close(): void;
}

/** @internal The key under which a Lease keeps what generators need from it. */
export const LEASE = Symbol("lease");

/** @internal */
export interface LeaseHooks {
  issuers: Map<string, Issuer>;
  native: object;
}

/** All that a generator is made of, but for its layout. `withFields` hands one to the constructor. */
class GeneratorParts {
  constructor(
    readonly find: () => Issuer,
    readonly bits: bigint,
    readonly leased?: { field: string; lease: Leased },
  ) {}
}

const issuers = new Map<string, Issuer>();

/** Takes out the first field whose value is a lease, or a store's URL. */
function takeLease(
  spec: string,
  fields: unknown[],
): { field: string; lease: Leased & { [LEASE]: LeaseHooks } } | undefined {
  for (let at = 0; at < fields.length; at += 2) {
    const lease = Object(engine.leaseAt?.(spec, fields[at], fields[at + 1]) ?? fields[at + 1]);
    if (LEASE in lease) return { field: String(fields.splice(at, 2)[0]), lease };
  }
  return undefined;
}

/** Sets apart what only JavaScript can recognise, a clock and a lease, and leaves the rest to Rust. */
function partsOf(spec: string, fields: unknown[], given: GeneratorOptions | undefined): GeneratorParts {
  const clock = given?.clock;
  const options = flatten(given).map((part) => (typeof part === "function" && part === clock ? undefined : part));
  const bits = (...leased: unknown[]): bigint => call("generatorBits", spec, ...fields, ...leased);
  const leased = takeLease(spec, fields);
  const lease = leased && { field: leased.field, native: leased.lease[LEASE].native };
  const settings = { spec, fields, options, lease };
  if (typeof clock === "function") {
    const manual = engine.manualIssuer(settings);
    const claim: Issuer["claim"] = (fieldBits, ids) => manual.claim(clock(), fieldBits, ids);
    return new GeneratorParts(() => ({ ...NO_SHORTCUTS, claim, poll: claim }), bits());
  }

  const key = JSON.stringify(
    [spec, ...options].map((part) => typeof part + (Object(part) === part ? "" : String(part))),
  );
  if (leased) {
    const issuer = cached(leased.lease[LEASE].issuers, key + leased.field, () => engine.issuer(settings));
    return new GeneratorParts(() => issuer, bits(leased.field, 0), leased);
  }

  const find = (): Issuer => cached(issuers, key + engine.surroundings(), () => engine.issuer(settings));
  // This checks the options. The environment counts as it is at first use, by when dotenv and its like have run.
  find();
  let found: Issuer | undefined;
  return new GeneratorParts(() => (found ??= find()), bits());
}

function fieldsOf(layout: Layout, { bits, leased }: GeneratorParts, workerBits: bigint | null): Status["fields"] {
  const { sequence: _, ...fields } = layout.decode(bits | (workerBits ?? 0n)).fields;
  return leased && workerBits === null ? { ...fields, [leased.field]: null } : fields;
}

/**
 * Makes Snowflake IDs. In Node they are unique across every thread and process that shares a state folder, or a lease
 * namespace. wasm needs `state: "process"` and field values for each instance, and only its async calls wait.
 */
export class IdGenerator extends IdSource {
  /** The layout of its IDs. */
  readonly layout: Layout;
  readonly #parts: GeneratorParts;

  /**
   * Checks its arguments and touches nothing: state is opened, or a lease taken, at first use.
   * @param layout A Layout, a preset's name or a spec.
   * @param fields A value for every field but time and sequence. In Node, one may be a Lease, or a store's URL for one.
   */
  constructor(
    layout: Layout | string,
    fields?: Readonly<Record<string, FieldValues[string] | Leased>>,
    options?: GeneratorOptions,
  ) {
    const parsed = layout instanceof Layout ? layout : new Layout(layout);
    const parts =
      options instanceof GeneratorParts ? options : coded(() => partsOf(String(parsed), flatten(fields), options));
    super(parts.find, parts.bits, (workerBits) => fieldsOf(parsed, parts, workerBits));
    this.layout = parsed;
    this.#parts = parts;
    bindMethods<IdGenerator>(this, ["withFields", "close"]);
  }

  /** A generator with the same layout, options and state, and some field values changed. */
  withFields(fields: FieldValues): IdGenerator {
    const { find, bits, leased } = this.#parts;
    const changed = call("changedBits", String(this.layout), bits, leased?.field, ...flatten(fields));
    return new IdGenerator(this.layout, undefined, new GeneratorParts(find, changed, leased) as GeneratorOptions);
  }

  /** Releases its lease, if it has one. Later use takes a worker again. */
  close(): void {
    this.#parts.leased?.lease.close();
  }

  /** Calls `close`, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }
}
