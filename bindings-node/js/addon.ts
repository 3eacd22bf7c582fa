/** Loads the compiled addon. */

import { closeSync, openSync, readSync } from "node:fs";
import type { Engine, Issuer, ManualIssuer } from "../../bindings-js/js/engine.js";

export interface NativeIssuer extends Pick<Issuer, "claim"> {
  poll(bits: bigint, ids: BigUint64Array): number | Promise<void> | (() => boolean);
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

/** Spelled out, so that the tools that copy only what a server needs, as Next.js and Vercel do, can see them. */
const PACKAGES: Record<string, () => unknown> = {
  "darwin-arm64": () => module.require("snowmint-darwin-arm64"),
  "darwin-x64": () => module.require("snowmint-darwin-x64"),
  "linux-arm64-gnu": () => module.require("snowmint-linux-arm64-gnu"),
  "linux-arm64-musl": () => module.require("snowmint-linux-arm64-musl"),
  "linux-x64-gnu": () => module.require("snowmint-linux-x64-gnu"),
  "linux-x64-musl": () => module.require("snowmint-linux-x64-musl"),
  "win32-x64-msvc": () => module.require("snowmint-win32-x64-msvc"),
};

function load(): Addon {
  const failures: NodeJS.ErrnoException[] = [];
  // `module.require`, because a bundler that follows `require` to a binary file fails to parse it.
  try {
    return module.require(`./snowmint.${process.platform}-${process.arch}.node`) as Addon;
  } catch (failure) {
    failures.push(failure as Error);
  }
  try {
    const fromPackage = PACKAGES[platform()];
    if (fromPackage) return fromPackage() as Addon;
  } catch (failure) {
    failures.push(failure as Error);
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
