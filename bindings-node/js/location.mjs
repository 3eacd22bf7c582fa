// Tells a bundled server where the addon is. In a file that Turbopack has packed, only `import.meta.url` is a real place.
import { join } from "node:path";

export const url = import.meta.url;

/** Nothing calls this. Tools that copy only the files that a server needs, as Next.js does, look for paths spelled so. */
export function traced() {
  return [
    join(__dirname, `snowmint.${process.platform}-${process.arch}.node`),
    join(__dirname, "../../snowmint-darwin-arm64/snowmint.darwin-arm64.node"),
    join(__dirname, "../../snowmint-darwin-x64/snowmint.darwin-x64.node"),
    join(__dirname, "../../snowmint-linux-arm64-gnu/snowmint.linux-arm64.node"),
    join(__dirname, "../../snowmint-linux-arm64-musl/snowmint.linux-arm64.node"),
    join(__dirname, "../../snowmint-linux-x64-gnu/snowmint.linux-x64.node"),
    join(__dirname, "../../snowmint-linux-x64-musl/snowmint.linux-x64.node"),
    join(__dirname, "../../snowmint-windows-x64/snowmint.win32-x64.node"),
  ];
}
