import { bindMethods } from "./binding.js";
import { call, type Issuer, type Waits } from "./engine.js";
import { SnowmintError, coded, recode } from "./error.js";
import { following } from "./following.js";
import { serialisable } from "./json.js";

/** The most IDs taken at once, so that wasm's memory stays small and other tasks get a turn. */
const STRIDE = 16_384;
const single = new BigUint64Array(1);

/** @internal The fast paths of an issuer that has none, or hasn't been found yet. */
export const NO_SHORTCUTS: Pick<Issuer, "next" | "nextString"> = { next: () => undefined, nextString: () => undefined };

/** Whether a generator or `Segments` can give an ID now. */
export interface Status {
  /** Whether the next call would get an ID without waiting for a store, as far as is known. */
  ready: boolean;
  /** The value of each of your fields. A leased one is null while no worker is held. */
  fields: Record<string, number | null>;
  /** How long IDs would last without the store. Null without a lease or segments. */
  validForMs: number | null;
  /** Why the last try at the store, the disk or the clock failed. A success clears it. */
  lastError: SnowmintError | null;
}

/** @internal Whether Jest, Vitest or Sinon has replaced `setTimeout` by one that fires only when a test says so. */
export function timersAreFake(): boolean {
  return "clock" in setTimeout || "_isMockFunction" in setTimeout;
}

/** A library may pass a row or an index to a default's function, but whoever passes a time expects an ID that has it. */
function refuseTime(argument: unknown): void {
  if (argument instanceof Date) throw new SnowmintError("invalid_option", "a new ID takes no time: use a Backfill");
}

/** The ways to take IDs, which generators and segments share. */
export abstract class IdSource {
  readonly #find: () => Issuer;
  readonly #bits: bigint;
  readonly #fieldsOf: (workerBits: bigint | null) => Status["fields"];
  #issuer = NO_SHORTCUTS;

  /** @internal */
  constructor(
    find: () => Issuer,
    bits: bigint,
    fieldsOf: (workerBits: bigint | null) => Status["fields"] = () => ({}),
  ) {
    this.#fieldsOf = fieldsOf;
    this.#find = find;
    this.#bits = bits;
    bindMethods<IdSource>(this, ["next", "nextString", "batch", "batchArray", "nextAsync", "batchAsync", "status"]);
  }

  /** A new ID. */
  next(): bigint {
    refuseTime(arguments[0]);
    return (following.depth ? undefined : this.#issuer.next(this.#bits)) ?? this.#fill(single)[0]!;
  }

  /** A new ID as decimal text. */
  nextString(): string {
    refuseTime(arguments[0]);
    return (following.depth ? undefined : this.#issuer.nextString(this.#bits)) ?? this.#fill(single)[0]!.toString();
  }

  /** `count` new IDs, at most 20,000,000, in increasing order. */
  batch(count: number): bigint[] {
    return serialisable(Array.from(this.#fill(new BigUint64Array(call("batchSize", count)))));
  }

  /** As `batch`, in a typed array: 8 bytes an ID, and at most 100,000,000. */
  batchArray(count: number): BigInt64Array {
    const ids = new BigUint64Array(call("batchSize", count, true));
    return serialisable(new BigInt64Array(this.#fill(ids).buffer));
  }

  /** As `next`, leaving the event loop free during waits, disk syncs and network calls. */
  async nextAsync(): Promise<bigint> {
    refuseTime(arguments[0]);
    return (following.depth ? undefined : this.#issuer.next(this.#bits)) ?? (await this.#collect(1))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits, disk syncs and network calls. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(await this.#collect(call("batchSize", count)));
  }

  /** Whether an ID can be had now, for a readiness probe. It never blocks, and starts taking what is lacking. */
  status(): Status {
    const always = { ready: true, workerBits: null, validForMs: null, thrown: null };
    const { ready, workerBits, validForMs, thrown } = this.#open().status?.(this.#bits, following.depth > 0) ?? always;
    const lastError = thrown === null ? null : (recode({ message: thrown }) as SnowmintError);
    return { ready, fields: this.#fieldsOf(workerBits), validForMs, lastError };
  }

  #followed(ids: BigUint64Array): number | null | undefined {
    return following.depth ? this.#open().claimFollowed?.(this.#bits, ids) : undefined;
  }

  #open(): Issuer {
    return (this.#issuer = this.#find());
  }

  #fill(ids: BigUint64Array): BigUint64Array {
    const waits: Waits = {};
    for (let done = 0; done < ids.length;) {
      const rest = ids.subarray(done, done + STRIDE);
      done += coded(() => this.#followed(rest) ?? this.#open().claim(this.#bits, rest, waits));
    }
    return ids;
  }

  async #collect(count: number): Promise<bigint[]> {
    const ids: bigint[] = [];
    const stride = new BigUint64Array(Math.min(count, STRIDE));
    const waits: Waits = {};
    try {
      for (let sincePause = 0; ids.length < count;) {
        const rest = stride.subarray(0, count - ids.length);
        const step =
          sincePause < STRIDE || timersAreFake()
            ? (this.#followed(rest) ?? this.#open().poll(this.#bits, rest, waits))
            : 0;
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
