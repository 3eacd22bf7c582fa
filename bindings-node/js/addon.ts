/** Loads the compiled addon. */

import { closeSync, openSync, readSync } from "node:fs";
import { SnowmintError } from "../../bindings-js/js/error.js";

/** What `src/` exports through napi. */
export interface Addon {
  Connection: new () => {
    dispatch(wire: ArrayBuffer): (text?: string) => string | undefined;
    next(wire: ArrayBuffer, issuer: number): () => void;
    decode(wire: ArrayBuffer, layout: number): (text?: string) => void;
  };
  runCommand(args: string[]): number;
  pause(ms: number): Promise<void>;
  onEvents(listener: () => void): void;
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
    throw new SnowmintError(
      "unsupported_runtime",
      "snowmint is a native addon, and Deno lacks the permission to load it. Run Deno with --allow-ffi " +
        "--allow-env=SNOWMINT_STATE_DIR, or use snowmint-wasm, which needs neither",
      { cause: denial },
    );
  }
  throw new SnowmintError(
    "unsupported_runtime",
    `snowmint has no addon that loads on ${platform()}. If a bundler packed this file, mark snowmint as external ` +
      '(in Next.js, serverExternalPackages: ["snowmint"]). If node_modules came from another machine or lacks optional ' +
      "dependencies, install again here. Otherwise build an addon by installing from the git repository (this needs " +
      "Rust, and Linux, macOS or Windows), or use snowmint-wasm, which runs anywhere",
    // An addon that is there and won't load says more than one that is absent.
    { cause: failures.find((failure) => failure.code !== "MODULE_NOT_FOUND") ?? failures.at(-1) },
  );
}

let loaded: Addon | undefined;

/** It is loaded by the first call that needs it, so that an import never throws. */
export function addon(): Addon {
  return (loaded ??= load());
}
