import { bindMethods } from "./bind-methods.js";
import { SnowmintError } from "./error.js";
import { serialisable } from "./json.js";
import { isTime } from "./values.js";
import type { Wire } from "./wire.js";
import { platform, timersAreFake } from "./platform.js";
import { Kept, rustFunctions, type Call } from "./rust.js";

/** The most IDs that an async call takes before it gives other tasks a turn. */
const STRIDE = 16_384;

/** Each binding has these in its own `issuing.rs`. `claim`, `claimAt` and `poll` give a run: its length, first ID and stride. */
const inRust = rustFunctions("newDeadline", "claim", "claimAt", "poll", "status", "batchSize");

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

/** ORMs pass a row or an index, which is ignored. A time is refused, since the ID would not have that time. */
function refuseTime(argument: unknown): void {
  if (argument && isTime(argument)) throw new SnowmintError("invalid_option", "a new ID takes no time: use a Backfill");
}

/** Puts a run of IDs into `ids`, from `start` on, and gives the index after it. */
function putRun(run: Wire, ids: bigint[] | BigInt64Array, start: number): number {
  const [end, stride] = [start + run.number(0), run.bigint(2)];
  for (let index = start, id = run.bigint(1); index < end; index++, id += stride) ids[index] = id;
  return end;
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
  /** Takes an ID without waiting. The first call sets it, unless the generator has a test's clock. */
  #atOnce: (() => bigint | undefined) | undefined;

  /** @internal */
  constructor(origin: Origin) {
    this.#origin = origin;
    bindMethods<IdSource>(this, ["next", "nextString", "batch", "batchArray", "nextAsync", "batchAsync", "status"]);
  }

  /** A new ID. */
  next(): bigint {
    refuseTime(arguments[0]);
    return this.#atOnce?.() ?? this.#fill([0n], 1)[0]!;
  }

  /** A new ID as decimal text. */
  nextString(): string {
    refuseTime(arguments[0]);
    return String(this.#atOnce?.() ?? this.#fill([0n], 1)[0]);
  }

  /** `count` new IDs, at most 20,000,000, in increasing order. */
  batch(count: number): bigint[] {
    return serialisable(this.#fill([], inRust.batchSize(count).number(0)));
  }

  /** As `batch`, in a typed array: 8 bytes an ID, and at most 100,000,000. */
  batchArray(count: number): BigInt64Array {
    const ids = new BigInt64Array(inRust.batchSize(count, true).number(0));
    return serialisable(this.#fill(ids, ids.length));
  }

  /** As `next`, leaving the event loop free during waits, disk syncs and network calls. */
  async nextAsync(): Promise<bigint> {
    refuseTime(arguments[0]);
    return this.#atOnce?.() ?? (await this.#collect(1))[0]!;
  }

  /** As `batch`, leaving the event loop free during waits, disk syncs and network calls. */
  async batchAsync(count: number): Promise<bigint[]> {
    return serialisable(await this.#collect(inRust.batchSize(count).number(0)));
  }

  /** Whether an ID can be had now, for a readiness probe. It never blocks, and starts taking what is lacking. */
  status(): Status {
    const status = inRust.status(this.#origin.issuer().number, this.#origin.bits);
    const [ready, validForMs, lastError] = [
      status.flag(0),
      status.numberOrNull(2),
      status.value<SnowmintError | null>(3),
    ];
    return { ready, fields: this.#origin.fields?.(status.value(1)) ?? {}, validForMs, lastError };
  }

  /** Asks `claim` or `poll` for up to `want` IDs. A test's clock is read here, and never makes a call wait. */
  #ask(ask: Call, want: number, deadline: Kept): Wire {
    const { issuer, bits, clock } = this.#origin;
    if (clock) return inRust.claimAt(issuer().number, bits, want, clock());
    this.#atOnce ??= platform.nextOf(issuer(), bits);
    return ask(issuer().number, bits, want, deadline.number);
  }

  #fill<Ids extends bigint[] | BigInt64Array>(ids: Ids, count: number): Ids {
    const deadline = new Kept(inRust.newDeadline());
    try {
      for (let done = 0; done < count;) done = putRun(this.#ask(inRust.claim, count - done, deadline), ids, done);
      return ids;
    } finally {
      deadline.free();
      platform.publishEvents();
    }
  }

  async #collect(count: number): Promise<bigint[]> {
    const [ids, deadline] = [[] as bigint[], new Kept(inRust.newDeadline(timersAreFake()))];
    try {
      for (let pausedAt = 0; ids.length < count;) {
        const run = this.#ask(inRust.poll, Math.min(count - ids.length, STRIDE), deadline);
        if (run.number(0) === 0) await platform.pause(run.number(1), run.flag(2));
        else if (putRun(run, ids, ids.length) - pausedAt < STRIDE) continue;
        else if (ids.length < count && !timersAreFake()) await platform.pause(0, false);
        pausedAt = ids.length;
      }
      return ids;
    } finally {
      deadline.free();
      platform.publishEvents();
    }
  }
}
