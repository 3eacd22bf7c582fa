/** IDs across hosts. */

/// <reference lib="esnext.disposable" preserve="true" />

import { bindMethods } from "../../bindings-js/js/bind-methods.js";
import { LEASE, type LeaseHooks } from "../../bindings-js/js/generator.js";
import { options as asOptions } from "../../bindings-js/js/options.js";
import { IdSource } from "../../bindings-js/js/source.js";
import { Kept, rustFunctions } from "../../bindings-js/js/rust.js";
import { listenForEvents } from "./events.js";

const inRust = rustFunctions(
  "newLease",
  "describeLease",
  "closeLease",
  "releaseLeases",
  "newSegments",
  "closeSegments",
  "hostOrdinal",
  "afterRestore",
);

/** How a lease behaves. */
export interface LeaseOptions {
  /** IDs are unique among the leases of one namespace. Default "default". */
  namespace?: string | undefined;
  /** The lowest and the highest worker to take, which leaves the rest for fixed workers. Default: all. */
  range?: readonly [low: number, high: number] | undefined;
  /** How far ahead each renewal reaches, and so the longest outage that goes unnoticed. Default 10,000. */
  ttlMs?: number | undefined;
  /** How long a call waits for a worker before it throws `lease_unavailable`. Default 15,000. */
  timeoutMs?: number | undefined;
}

let releasesAtExit = false;

/** Elsewhere the addon has an exit handler of its own, but Windows would run that after the leases' threads have ended. */
function releaseAtExitOnWindows(): void {
  if (process.platform !== "win32" || releasesAtExit) return;
  releasesAtExit = true;
  const { isMainThread } = require("node:worker_threads") as typeof import("node:worker_threads");
  if (isMainThread) process.on("exit", () => inRust.releaseLeases());
}

/** A field value that is leased from a store at first use, and renewed in the background. */
export class Lease {
  /** @internal */
  declare readonly [LEASE]: LeaseHooks;

  /** @param url A redis://, rediss://, redis+sentinel://, postgres://, mysql://, zk://, zks:// or sqlite:/// URL. */
  constructor(url: string, options?: LeaseOptions) {
    const hooks: LeaseHooks = {
      issuers: new Map(),
      kept: new Kept(inRust.newLease(url, asOptions(options))).collected(),
    };
    Object.defineProperty(this, LEASE, { value: hooks });
    bindMethods<Lease>(this, ["close"]);
    releaseAtExitOnWindows();
  }

  /** Gives the worker back, and waits for the store. Later use takes one again. */
  close(): void {
    inRust.closeLease(this[LEASE].kept.number);
  }

  /** Calls `close`, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** The URL, without its password, and the namespace. */
  toString(): string {
    return inRust.describeLease(this[LEASE].kept.number).text;
  }
}

/** How segments are claimed. */
export interface SegmentsOptions {
  /** With `stride`: issue only integers that leave this remainder, as MySQL's auto_increment_offset does. */
  offset?: number | undefined;
  /** How many databases may serve this tag, as MySQL's auto_increment_increment. */
  stride?: number | undefined;
  /** Issue dated numbers, such as 20261230000001n, whose count starts again in each period. */
  period?: "day" | "month" | "year" | undefined;
  /** With `period`: how many digits follow the date. Default 6. */
  digits?: number | undefined;
  /** With `period`: whose date it is, as an IANA name or an offset such as "+08:00". Default "UTC". */
  zone?: string | undefined;
  /** How long a call waits for a range before it throws `store_unavailable`. Default 15,000. */
  timeoutMs?: number | undefined;
}

/** Plain integers that increase within this object, claimed a range at a time from a tag's row. */
export class Segments extends IdSource {
  readonly #kept: Kept;

  /** @param url A redis://, rediss://, redis+sentinel://, postgres://, mysql:// or sqlite:/// URL. */
  constructor(url: string, tag: string, options?: SegmentsOptions) {
    const kept = new Kept(inRust.newSegments(url, tag, asOptions(options))).collected();
    super({ issuer: () => kept, bits: 0n });
    this.#kept = kept;
    listenForEvents();
    bindMethods<Segments>(this, ["close"]);
  }

  /** Ends its thread and its connection. Later use connects again. */
  close(): void {
    inRust.closeSegments(this.#kept.number);
  }

  /** Calls `close`, for `using`. */
  [Symbol.dispose](): void {
    this.close();
  }
}

/** The number that ends a StatefulSet pod's name, for use as a worker. The default name is this host's. */
export function hostOrdinal(name?: string): number {
  return inRust.hostOrdinal(name).number(0);
}

/**
 * Makes a process that was restored from a snapshot start afresh. Call it before the first ID: leases, segments and
 * ObjectIds then share nothing with the other copies.
 */
export function afterRestore(): void {
  inRust.afterRestore();
}
