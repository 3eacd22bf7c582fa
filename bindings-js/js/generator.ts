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
  /** An absolute path for host state, instead of SNOWMINT_STATE_DIR or the account's state folder. */
  stateDir?: string | undefined;
  /** For tests: gives Unix milliseconds. The generator then has private state and never waits. */
  clock?: (() => number) | undefined;
}

/** The most IDs taken at once, so that wasm's memory stays small and other tasks get a turn. */
const STRIDE = 16_384;
const issuers = new Map<string, Issuer>();
const UNOPENED: Pick<Issuer, "next" | "nextString"> = { next: () => undefined, nextString: () => undefined };
const single = new BigUint64Array(1);

/** Checks the options now, and gives a function that finds their issuer. */
function sourceFor(spec: string, options: GeneratorOptions | undefined): () => Issuer {
  const flat = flatten(options);
  const clock = options?.clock;
  if (typeof clock === "function") {
    const manual = engine.manualIssuer(
      spec,
      flat.map((part) => (part === clock ? undefined : part)),
    );
    const claim: Issuer["claim"] = (bits, ids) => manual.claim(clock(), bits, ids);
    return () => ({ ...UNOPENED, claim, poll: claim });
  }
  const key = JSON.stringify([spec, ...flat].map((part) => typeof part + (Object(part) === part ? "" : String(part))));
  const find = (): Issuer => cached(issuers, key + engine.surroundings(), () => engine.issuer(spec, flat));
  find();
  // The environment counts as it is at first use, by when dotenv and its like have run.
  let found: Issuer | undefined;
  return () => (found ??= find());
}

/** Lets `withFields` hand its source to the constructor. */
class Inherited {
  constructor(
    readonly source: () => Issuer,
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
  readonly #source: () => Issuer;
  #issuer = UNOPENED;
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
    this.#source = parent?.source ?? coded(() => sourceFor(spec, options));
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

  /** `count` new IDs, at most 20,000,000, in increasing order. */
  batch(count: number): bigint[] {
    return serialisable(Array.from(this.#fill(new BigUint64Array(call<number>("batchSize", count)))));
  }

  /** As `batch`, in a typed array: 8 bytes an ID, and at most 100,000,000. */
  batchArray(count: number): BigInt64Array {
    const ids = new BigUint64Array(call<number>("batchSize", count, true));
    return serialisable(new BigInt64Array(this.#fill(ids).buffer));
  }

  /** As `next`, leaving the event loop free during waits and disk syncs. */
  async nextAsync(): Promise<bigint> {
    return this.#issuer.next(this.#bits) ?? (await this.#collect(1))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits and disk syncs. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(await this.#collect(call("batchSize", count)));
  }

  /** A generator with the same layout, options and state, and some field values changed. */
  withFields(fields: FieldValues): IdGenerator {
    return new IdGenerator(this.layout, fields, new Inherited(this.#source, this.#bits) as GeneratorOptions);
  }

  #open(): Issuer {
    return (this.#issuer = this.#source());
  }

  #fill(ids: BigUint64Array): BigUint64Array {
    for (let done = 0; done < ids.length;) {
      const rest = ids.subarray(done, done + STRIDE);
      done += coded(() => this.#open().claim(this.#bits, rest));
    }
    return ids;
  }

  async #collect(count: number): Promise<bigint[]> {
    const ids: bigint[] = [];
    const stride = new BigUint64Array(Math.min(count, STRIDE));
    try {
      for (let sincePause = 0; ids.length < count;) {
        const step = sincePause < STRIDE ? this.#open().poll(this.#bits, stride.subarray(0, count - ids.length)) : 0;
        if (typeof step === "number" && step > 0) {
          for (const id of stride.subarray(0, step)) ids.push(id);
          sincePause += step;
        } else {
          await (typeof step === "number" ? new Promise((resume) => setTimeout(resume, Math.ceil(-step))) : step);
          sincePause = 0;
        }
      }
      return ids;
    } catch (thrown) {
      throw recode(thrown);
    }
  }
}
