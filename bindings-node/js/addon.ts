/** Loads the compiled addon. */

import { SnowmintError } from "../../bindings-js/js/error.js";
import { version } from "../package.json";

/** webpack turns this into Node's own `require`. */
declare const __non_webpack_require__: NodeJS.Require | undefined;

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

/** musl is `ld-musl-*` on Alpine and `libc.so` elsewhere; glibc is neither. `process.report` takes milliseconds. */
function runsOnMusl(): boolean {
  try {
    const { readFileSync } = require("node:fs") as typeof import("node:fs");
    return /\/ld-musl-|\/libc\.so\s/.test(readFileSync("/proc/self/maps", "latin1"));
  } catch {
    return false;
  }
}

/** As in the names of the platform packages. npm takes a new name with `win32` in it for spam. */
function platform(): string {
  const system = `${process.platform}-${process.arch}`;
  if (process.platform === "linux") return system + (runsOnMusl() ? "-musl" : "-gnu");
  return process.platform === "win32" ? `windows-${process.arch}` : system;
}

/** A file beside the addon. A bundler packs only the JavaScript, so a packed copy has to find the installed package. */
function installedFile(): string {
  if (module.filename) return module.filename;
  if (typeof __non_webpack_require__ !== "function") return (require("./location.mjs") as { url: string }).url;
  // webpack fixes `import.meta.url` as it builds, and a server may be moved afterwards.
  const found = (__non_webpack_require__("snowmint/package.json") as { version: string }).version;
  if (found !== version) throw new Error(`the bundle holds snowmint ${version}, but ${found} is installed beside it`);
  return __non_webpack_require__.resolve("snowmint");
}

function load(): Addon {
  const [name, file] = [`snowmint-${platform()}`, `snowmint.${process.platform}-${process.arch}.node`];
  // The last is where pnpm keeps the platform's package. A server that Turbopack has traced lacks pnpm's link to it.
  const folders = [".", name, `../../../../${name}@${version}/node_modules/${name}`];
  const failures: NodeJS.ErrnoException[] = [];
  for (const folder of folders) {
    try {
      const { createRequire } = require("node:module") as typeof import("node:module");
      return createRequire(installedFile())(`${folder}/${file}`) as Addon;
    } catch (failure) {
      failures.push(failure as Error);
    }
  }
  const denial = failures.find((failure) => failure.name === "NotCapable" || failure.name === "PermissionDenied");
  if (denial) {
    throw new SnowmintError(
      "unsupported_runtime",
      `snowmint is a native addon for ${platform()}, and Deno lacks the permission to load it. Run Deno with ` +
        "--allow-ffi --allow-env=SNOWMINT_STATE_DIR, or use snowmint-wasm, which needs neither",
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
    { cause: failures.find((failure) => failure.code !== "MODULE_NOT_FOUND") ?? failures[1] },
  );
}

let loaded: Addon | undefined;

/** It is loaded by the first call that needs it, so that an import never throws. */
export function addon(): Addon {
  return (loaded ??= load());
}
