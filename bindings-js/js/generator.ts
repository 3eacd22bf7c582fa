/// <reference lib="esnext.disposable" preserve="true" />

import { bindMethods } from "./bind-methods.js";
import { cached } from "./cache.js";
import type { FieldValues, LayoutInput } from "./inputs.js";
import { Layout } from "./layout.js";
import { entries, flatten, options as asOptions } from "./options.js";
import { platform } from "./platform.js";
import { IdSource, type Status } from "./source.js";
import { list } from "./values.js";
import { Kept, rustFunctions } from "./rust.js";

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
  issuers: Map<string, Kept>;
  kept: Kept;
}

/** All that a generator is made of, but for its layout. `withFields` hands one to the constructor. */
class GeneratorParts {
  constructor(
    readonly issuer: () => Kept,
    readonly bits: bigint,
    readonly clock?: () => unknown,
    readonly leased?: { field: string; lease: Leased },
  ) {}
}

const issuers = new Map<string, Kept>();
/** These take a layout by its spec, since another wasm module may be the one that keeps layouts. */
const inRust = rustFunctions("newIssuer", "generatorBits", "changedBits");

/** Takes out the first field whose value is a lease, or a store's URL. */
function takeLease(
  spec: string,
  fields: unknown[],
): { field: string; lease: Leased & { [LEASE]: LeaseHooks } } | undefined {
  for (let at = 0; at < fields.length; at += 2) {
    const lease = Object(platform.leaseAt(spec, fields[at], fields[at + 1]) ?? fields[at + 1]);
    if (LEASE in lease) return { field: String(fields.splice(at, 2)[0]), lease };
  }
  return undefined;
}

/** A JSON replacer for the cache's key. It writes each primitive with its type, so that 1, 1n and "1" differ. */
function spelt(_: string, part: unknown): unknown {
  return typeof part === "object" ? part : `${typeof part} ${String(part)}`;
}

/** Sets apart what only JavaScript can recognise, a clock and a lease, and leaves the rest to Rust. */
function partsOf(spec: string, fields: unknown[], given: GeneratorOptions | undefined): GeneratorParts {
  const clock = typeof given?.clock === "function" ? given.clock : undefined;
  const options = entries(flatten(given).map((part) => (part === clock ? undefined : part)));
  const leased = takeLease(spec, fields);
  const hooks = leased?.lease[LEASE];
  const newIssuer = (): Kept => {
    const issuer = new Kept(
      inRust.newIssuer(
        spec,
        entries(fields),
        options,
        list(!!clock, platform.stateVariable(), leased?.field, hooks?.kept.number),
      ),
    );
    if (!clock) platform.noteIssuer(issuer.wire.flag(1));
    return issuer.collected();
  };
  const key = JSON.stringify([spec, leased?.field, options], spelt);
  const shared = (): Kept => cached(hooks?.issuers ?? issuers, hooks ? key : key + platform.stateVariable(), newIssuer);
  // This checks the options. The issuer is looked up again at first use, since dotenv may set SNOWMINT_STATE_DIR later.
  const checked = clock ? newIssuer() : shared();
  let issuer = clock || leased ? checked : undefined;
  const bits = inRust.generatorBits(spec, entries(leased ? [...fields, leased.field, 0] : fields)).bigint(0);
  return new GeneratorParts(() => (issuer ??= shared()), bits, clock, leased);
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
    layout: LayoutInput,
    fields?: Readonly<Record<string, FieldValues[string] | Leased>>,
    options?: GeneratorOptions,
  ) {
    const parsed = layout instanceof Layout ? layout : new Layout(layout);
    const parts = options instanceof GeneratorParts ? options : partsOf(String(parsed), flatten(fields), options);
    super({ ...parts, fields: (workerBits) => fieldsOf(parsed, parts, workerBits) });
    this.layout = parsed;
    this.#parts = parts;
    bindMethods<IdGenerator>(this, ["withFields", "close"]);
  }

  /** A generator with the same layout, options and state, and some field values changed. */
  withFields(fields: FieldValues): IdGenerator {
    const { issuer, bits, clock, leased } = this.#parts;
    const changed = inRust.changedBits(String(this.layout), bits, leased?.field, asOptions(fields)).bigint(0);
    return new IdGenerator(
      this.layout,
      undefined,
      new GeneratorParts(issuer, changed, clock, leased) as GeneratorOptions,
    );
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
