/** Loads the compiled addon. */

import { closeSync, openSync, readSync } from "node:fs";
import type { Engine, RawStatus } from "../../bindings-js/js/engine.js";

/** A fast path that gives text, or gives up. */
type Shortcut = (...args: unknown[]) => string | undefined;

export interface NativeIssuer {
  tryClaim(bits: bigint, ids: BigUint64Array): number;
  claim(bits: bigint, ids: BigUint64Array, deadline: object): number;
  poll(bits: bigint, ids: BigUint64Array, deadline: object): number | [pauseMs: number];
  claimAt(reading: unknown, bits: bigint, ids: BigUint64Array): number;
  claimFollowed(ms: number, bits: bigint, ids: BigUint64Array): number | null;
  status(bits: bigint, followsClock: boolean): RawStatus;
  hasProcessState(): boolean;
  close(): void;
  bindNext(scratch: ArrayBuffer): () => true | undefined;
  bindNextString(scratch: ArrayBuffer): () => string | undefined;
}

export interface NativeLease {
  close(): void;
  describe(): string;
}

interface Addon {
  Lease: new (url: unknown, options: unknown[]) => NativeLease;
  segments(url: unknown, tag: unknown, options: unknown[]): NativeIssuer;
  Backfill: new (spec: string, fields: unknown[], stateVariable: string) => { idAt(time: unknown): bigint };
  decodeWords(
    spec: string,
    names: string[],
    errors: string,
    ids: BigUint64Array,
    signed: boolean,
    outputs: Float64Array[],
  ): void;
  hostOrdinal(name: unknown): number;
  call(name: string, args: unknown[], followedMs?: number): unknown;
  reader(spec: string, scratch: ArrayBuffer): (id: unknown) => void;
  decoders(
    scratch: ArrayBuffer,
  ): Record<"uuid" | "objectId" | "decimal", (text: unknown) => void> &
    Record<"ulid" | "typeid" | "format", Shortcut> & { parse(text: unknown, encoding: unknown): true | undefined };
  composer(spec: string, scratch: ArrayBuffer): Record<"compose" | "bounds", () => true | undefined>;
  quick(scratch: ArrayBuffer): Engine["quick"] & Record<"uuid1" | "uuid3" | "uuid6", Shortcut>;
  codec(
    settings: unknown[],
    scratch: ArrayBuffer,
  ): { encode(id: unknown): string | undefined; decode(text: unknown): string | true | undefined };
  runCommand(args: string[]): number;
  markSibling(what: string): void;
  pause(ms: number): Promise<void>;
  afterRestore(): void;
  releaseLeases(): void;
  libraryId(): string;
  onEvents(listener: () => void): void;
  takeEvents(): [name: string, level: string, message: string][];
  Deadline: new () => object;
  generator(
    spec: string,
    fields: unknown[],
    options: unknown[],
    hasClock: boolean,
    stateVariable: string,
    leasedField?: string,
    lease?: object,
  ): NativeIssuer;
}

/** Reads the name of the dynamic linker from the head of the running program. `process.report` takes milliseconds. */
function runsOnMusl(): boolean {
  try {
    const [file, head] = [openSync(process.execPath, "r"), Buffer.alloc(4096)];
    readSync(file, head);
    closeSync(file);
    return head.includes("/ld-musl-");
  } catch {
    return false;
  }
}

/** As in the names of the platform packages. */
function platform(): string {
  const system = `${process.platform}-${process.arch}`;
  if (process.platform === "linux") return system + (runsOnMusl() ? "-musl" : "-gnu");
  return process.platform === "win32" ? `${system}-msvc` : system;
}

function load(): Addon {
  const failures: NodeJS.ErrnoException[] = [];
  // `module.require`, because esbuild would look for this file while it builds the package.
  try {
    return module.require(`./snowmint.${process.platform}-${process.arch}.node`) as Addon;
  } catch (failure) {
    failures.push(failure as Error);
  }
  try {
    // Spelled out for the tools that copy only the files that a server needs, as Next.js does.
    const name = platform();
    if (name === "darwin-arm64") return require("snowmint-darwin-arm64") as Addon;
    if (name === "darwin-x64") return require("snowmint-darwin-x64") as Addon;
    if (name === "linux-arm64-gnu") return require("snowmint-linux-arm64-gnu") as Addon;
    if (name === "linux-arm64-musl") return require("snowmint-linux-arm64-musl") as Addon;
    if (name === "linux-x64-gnu") return require("snowmint-linux-x64-gnu") as Addon;
    if (name === "linux-x64-musl") return require("snowmint-linux-x64-musl") as Addon;
    if (name === "win32-x64-msvc") return require("snowmint-win32-x64-msvc") as Addon;
  } catch (failure) {
    failures.push(failure as Error);
  }
  const denial = failures.find((failure) => failure.name === "NotCapable" || failure.name === "PermissionDenied");
  if (denial) {
    throw new Error(
      "snowmint is a native addon, and Deno lacks the permission to load it. Run Deno with --allow-ffi " +
        "--allow-env=SNOWMINT_STATE_DIR, or use snowmint-wasm, which needs neither",
      { cause: denial },
    );
  }
  throw new Error(
    `snowmint has no addon that loads on ${platform()}. If a bundler packed this file, mark snowmint as external ` +
      '(in Next.js, serverExternalPackages: ["snowmint"]). If node_modules came from another machine or lacks optional ' +
      "dependencies, install again here. Otherwise build an addon by installing from the git repository (this needs " +
      "Rust, and Linux, macOS or Windows), or use snowmint-wasm, which runs anywhere",
    // An addon that is there and won't load says more than one that is absent.
    { cause: failures.find((failure) => failure.code !== "MODULE_NOT_FOUND") ?? failures.at(-1) },
  );
}

export const addon: Addon = load();
