/** Loads the compiled addon. */

import type { Engine, Issuer, ManualIssuer } from "../../bindings-js/js/engine.js";

export interface NativeIssuer extends Pick<Issuer, "claim" | "poll"> {
  bindNext(scratch: ArrayBuffer): () => true | undefined;
  bindNextString(scratch: ArrayBuffer): () => string | undefined;
}

export interface NativeLease {
  issuer(spec: string, options: unknown[], field: string): NativeIssuer;
  close(): void;
  describe(): string;
}

interface Addon {
  Lease: new (url: unknown, options: unknown[]) => NativeLease;
  segments(url: unknown, tag: unknown, options: unknown[]): NativeIssuer;
  Backfill: new (spec: string, fields: unknown[]) => { idAt(time: unknown): bigint };
  decodeWords(
    spec: string,
    names: string[],
    errors: string,
    ids: BigUint64Array,
    signed: boolean,
    outputs: Float64Array[],
  ): void;
  hostOrdinal(name: unknown): number;
  call(name: string, args: unknown[]): unknown;
  reader(spec: string, scratch: ArrayBuffer): (id: unknown) => void;
  mint(name: string, args: unknown[]): string;
  quick(scratch: ArrayBuffer): Engine["quick"];
  runCommand(args: string[]): number;
  markClusterWorker(): void;
  Issuer: new (spec: string, options: unknown[], stateVariable: string) => NativeIssuer;
  ManualIssuer: new (spec: string, options: unknown[]) => ManualIssuer;
}

function load(): Addon {
  const platform = `${process.platform}-${process.arch}`;
  try {
    return module.require(`./snowmint.${platform}.node`) as Addon;
  } catch (cause) {
    throw new Error(
      `snowmint has no addon that loads on ${platform}. Build one here by installing from the git repository ` +
        "(this needs Rust), or use snowmint-wasm, which runs anywhere",
      { cause },
    );
  }
}

export const addon: Addon = load();
