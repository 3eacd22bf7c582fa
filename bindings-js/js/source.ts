import { bindMethods } from "./bind-methods.js";
import { SnowmintError } from "./error.js";
import { serialisable } from "./json.js";
import { platform, timersAreFake } from "./platform.js";
import { rust, take, type Kept } from "./wire.js";

/** The most IDs that an async call takes before it gives other tasks a turn. */
const STRIDE = 16_384;

/** Each binding has these in its own `issuing.rs`. `claim`, `claimAt` and `poll` give the number of IDs in a run. */
const inRust = {
  next: rust<bigint | null>("next"),
  nextString: rust<string | null>("nextString"),
  newDeadline: rust<Kept>("newDeadline"),
  claim: rust<number>("claim"),
  claimAt: rust<number>("claimAt"),
  poll: rust<number>("poll"),
  status: rust<boolean>("status"),
  batchSize: rust<number>("batchSize"),
};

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

/** A library may pass a row or an index to a default's function, but whoever passes a time expects an ID that has it. */
function refuseTime(argument: unknown): void {
  if (argument instanceof Date) throw new SnowmintError("invalid_option", "a new ID takes no time: use a Backfill");
}

/** Puts the run that Rust has just given into `ids`, from `start` on, and gives the index after it. */
function takeRun(count: number, ids: bigint[] | BigInt64Array, start: number): number {
  let id = take<bigint>();
  const stride = take<bigint>();
  for (let index = start; index < start + count; index++, id += stride) ids[index] = id;
  return start + count;
}

/** @internal What a generator or `Segments` takes its IDs from. */
export interface Origin {
  /** Gives the issuer: a layout, options and state. Generators that differ only in their field values share one. */
  issuer(): Kept;
  /** The field values, in their places in an ID. */
  bits: bigint;
  /** A test's clock. */
  clock?: (() => unknown) | undefined;
  /** The field values by name, given the bits of a leased worker that is held. */
  fields?(workerBits: bigint | null): Status["fields"];
}

/** The ways to take IDs, which generators and segments share. */
export abstract class IdSource {
  readonly #origin: Origin;
  /** The issuer, once it has been used by the real clock. */
  #issuer: Kept | undefined;

  /** @internal */
  constructor(origin: Origin) {
    this.#origin = origin;
    bindMethods<IdSource>(this, ["next", "nextString", "batch", "batchArray", "nextAsync", "batchAsync", "status"]);
  }

  /** A new ID. */
  next(): bigint {
    refuseTime(arguments[0]);
    return inRust.next(this.#issuer, this.#origin.bits) ?? this.#fill([0n], 1)[0]!;
  }

  /** A new ID as decimal text. */
  nextString(): string {
    refuseTime(arguments[0]);
    return inRust.nextString(this.#issuer, this.#origin.bits) ?? String(this.#fill([0n], 1)[0]);
  }

  /** `count` new IDs, at most 20,000,000, in increasing order. */
  batch(count: number): bigint[] {
    return serialisable(this.#fill([], inRust.batchSize(count)));
  }

  /** As `batch`, in a typed array: 8 bytes an ID, and at most 100,000,000. */
  batchArray(count: number): BigInt64Array {
    const ids = new BigInt64Array(inRust.batchSize(count, true));
    return serialisable(this.#fill(ids, ids.length));
  }

  /** As `next`, leaving the event loop free during waits, disk syncs and network calls. */
  async nextAsync(): Promise<bigint> {
    refuseTime(arguments[0]);
    return inRust.next(this.#issuer, this.#origin.bits) ?? (await this.#collect(1))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits, disk syncs and network calls. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(await this.#collect(inRust.batchSize(count)));
  }

  /** Whether an ID can be had now, for a readiness probe. It never blocks, and starts taking what is lacking. */
  status(): Status {
    const ready = inRust.status(this.#origin.issuer(), this.#origin.bits);
    const [workerBits, validForMs, lastError] = [
      take<bigint | null>(),
      take<number | null>(),
      take<SnowmintError | null>(),
    ];
    return { ready, fields: this.#origin.fields?.(workerBits) ?? {}, validForMs, lastError };
  }

  /** Asks `claim` or `poll` for up to `want` IDs. A test's clock is read here, and never makes a call wait. */
  #ask(ask: typeof inRust.claim, want: number, deadline: Kept, hasFakeTimers = false): number {
    const { issuer, bits, clock } = this.#origin;
    if (clock) return inRust.claimAt(issuer(), bits, want, clock());
    return ask((this.#issuer ??= issuer()), bits, want, deadline, hasFakeTimers);
  }

  #fill<Ids extends bigint[] | BigInt64Array>(ids: Ids, count: number): Ids {
    const deadline = inRust.newDeadline();
    try {
      for (let done = 0; done < count;) done = takeRun(this.#ask(inRust.claim, count - done, deadline), ids, done);
      return ids;
    } finally {
      deadline.free();
      platform.publishEvents();
    }
  }

  async #collect(count: number): Promise<bigint[]> {
    const [ids, deadline] = [[] as bigint[], inRust.newDeadline()];
    try {
      for (let pausedAt = 0; ids.length < count;) {
        const isTurnOver = ids.length - pausedAt >= STRIDE && !timersAreFake();
        const taken = isTurnOver
          ? 0
          : this.#ask(inRust.poll, Math.min(count - ids.length, STRIDE), deadline, timersAreFake());
        if (taken > 0) {
          takeRun(taken, ids, ids.length);
        } else {
          await (isTurnOver ? platform.pause(0, false) : platform.pause(take(), take()));
          pausedAt = ids.length;
        }
      }
      return ids;
    } finally {
      deadline.free();
      platform.publishEvents();
    }
  }
}
