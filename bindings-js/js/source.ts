import { bindMethods } from "./binding.js";
import { call, type Issuer, type Waits } from "./engine.js";
import { coded, recode } from "./error.js";
import { serialisable } from "./json.js";

/** The most IDs taken at once, so that wasm's memory stays small and other tasks get a turn. */
const STRIDE = 16_384;
const single = new BigUint64Array(1);

/** @internal The fast paths of an issuer that has none, or hasn't been found yet. */
export const NO_SHORTCUTS: Pick<Issuer, "next" | "nextString"> = { next: () => undefined, nextString: () => undefined };

/** The ways to take IDs, which generators and segments share. */
export abstract class IdSource {
  readonly #find: () => Issuer;
  readonly #bits: bigint;
  #issuer = NO_SHORTCUTS;

  /** @internal */
  constructor(find: () => Issuer, bits: bigint) {
    this.#find = find;
    this.#bits = bits;
    bindMethods<IdSource>(this, ["next", "nextString", "batch", "batchArray", "nextAsync", "batchAsync"]);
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
    return serialisable(Array.from(this.#fill(new BigUint64Array(call("batchSize", count)))));
  }

  /** As `batch`, in a typed array: 8 bytes an ID, and at most 100,000,000. */
  batchArray(count: number): BigInt64Array {
    const ids = new BigUint64Array(call("batchSize", count, true));
    return serialisable(new BigInt64Array(this.#fill(ids).buffer));
  }

  /** As `next`, leaving the event loop free during waits, disk syncs and network calls. */
  async nextAsync(): Promise<bigint> {
    return this.#issuer.next(this.#bits) ?? (await this.#collect(1))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits, disk syncs and network calls. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(await this.#collect(call("batchSize", count)));
  }

  #open(): Issuer {
    return (this.#issuer = this.#find());
  }

  #fill(ids: BigUint64Array): BigUint64Array {
    const waits: Waits = {};
    for (let done = 0; done < ids.length;) {
      const rest = ids.subarray(done, done + STRIDE);
      done += coded(() => this.#open().claim(this.#bits, rest, waits));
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
        const step = sincePause < STRIDE ? this.#open().poll(this.#bits, rest, waits) : 0;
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
