import { cached } from "./cache.js";
import { call, engine, flatten, type Issuer } from "./engine.js";
import { coded, recode } from "./error.js";
import { serialisable } from "./json.js";
import { Layout, type FieldValues } from "./layout.js";

/** How a generator behaves. */
export interface GeneratorOptions {
  /** How far the clock may step back before calls throw `clock_moved_backwards`. Default 10,000. */
  maxRollbackMs?: number | undefined;
  /** How far ahead of the clock to take ticks, rather than wait, when the sequence is used up. Default 0. */
  borrowMs?: number | undefined;
  /** "random", the default, spreads IDs evenly over `id % n` shards at low rates. */
  sequenceStart?: "random" | "zero" | undefined;
  /** "process" keeps state in memory, so no other process may have the same field values. wasm has only that. */
  state?: "host" | "process" | undefined;
  /** Where host state goes, instead of SNOWMINT_STATE_DIR or the account's state folder. */
  stateDir?: string | undefined;
  /** For tests: gives Unix milliseconds. The generator then has private state and never waits. */
  clock?: (() => number) | undefined;
}

/** The most IDs taken at once, so that wasm's memory stays small and other tasks get a turn. */
const STRIDE = 16_384;
const issuers = new Map<string, Issuer>();
const single = new BigUint64Array(1);

function issuerFor(spec: string, options: GeneratorOptions | undefined): Issuer {
  const clock = options?.clock;
  if (typeof clock === "function") {
    const manual = engine.manualIssuer(spec, flatten({ ...options, clock: undefined }));
    const claim: Issuer["claim"] = (bits, ids) => manual.claim(clock(), bits, ids);
    return { next: () => undefined, nextString: () => undefined, claim, poll: claim };
  }
  const flat = flatten(options);
  const key = [spec, engine.surroundings(flat), ...flat].map(
    (part) => typeof part + (part instanceof Object ? "" : String(part)),
  );
  return cached(issuers, JSON.stringify(key), () => engine.issuer(spec, flat));
}

/** Lets `withFields` hand its issuer to the constructor. */
class Inherited {
  constructor(
    readonly issuer: Issuer,
    readonly bits: bigint,
  ) {}
}

/**
 * Makes Snowflake IDs. In Node they are unique across every thread and process that shares a state folder. In wasm the
 * state is in memory, so each instance needs field values of its own, and only the async calls wait.
 */
export class IdGenerator {
  /** The layout of its IDs. */
  readonly layout: Layout;
  readonly #issuer: Issuer;
  readonly #bits: bigint;

  /**
   * Checks its arguments and touches nothing: state is opened at first use.
   * @param layout A Layout, a preset's name or a spec.
   * @param fields A value for every field but time and sequence.
   */
  constructor(layout: Layout | string, fields?: FieldValues, options?: GeneratorOptions) {
    this.layout = layout instanceof Layout ? layout : new Layout(layout);
    const spec = this.layout.toString();
    const parent = options instanceof Inherited ? options : undefined;
    this.#issuer = parent?.issuer ?? coded(() => issuerFor(spec, options));
    this.#bits = call("generatorBits", spec, parent?.bits, ...flatten(fields));
  }

  /** A new ID. */
  next(): bigint {
    return this.#issuer.next(this.#bits) ?? this.#fill(single)[0]!;
  }

  /** A new ID as decimal text. */
  nextString(): string {
    return this.#issuer.nextString(this.#bits) ?? this.#fill(single)[0]!.toString();
  }

  /** `count` new IDs, at most 100,000,000, in increasing order. */
  batch(count: number): bigint[] {
    return serialisable(Array.from(this.#fill(room(count))));
  }

  /** As `batch`, in a typed array: 8 bytes an ID. */
  batchArray(count: number): BigInt64Array {
    return serialisable(new BigInt64Array(this.#fill(room(count)).buffer));
  }

  /** As `next`, leaving the event loop free during waits and disk syncs. */
  async nextAsync(): Promise<bigint> {
    return this.#issuer.next(this.#bits) ?? (await this.#fillAsync(new BigUint64Array(1)))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits and disk syncs. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(Array.from(await this.#fillAsync(room(count))));
  }

  /** A generator with the same layout, options and state, and some field values changed. */
  withFields(fields: FieldValues): IdGenerator {
    return new IdGenerator(this.layout, fields, new Inherited(this.#issuer, this.#bits) as GeneratorOptions);
  }

  #fill(ids: BigUint64Array): BigUint64Array {
    for (let done = 0; done < ids.length;) {
      const rest = ids.subarray(done, done + STRIDE);
      done += coded(() => this.#issuer.claim(this.#bits, rest));
    }
    return ids;
  }

  async #fillAsync(ids: BigUint64Array): Promise<BigUint64Array> {
    try {
      for (let done = 0; done < ids.length;) {
        const step = this.#issuer.poll(this.#bits, ids.subarray(done, done + STRIDE));
        if (typeof step !== "number") await step;
        else if (step < 0) await new Promise((resume) => setTimeout(resume, Math.ceil(-step)));
        else done += step;
      }
      return ids;
    } catch (thrown) {
      throw recode(thrown);
    }
  }
}

function room(count: number): BigUint64Array {
  return new BigUint64Array(call<number>("batchSize", count));
}
