// Runs the cases on stdin with the named package, in Node.
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { runCases } from "./runner.mjs";

const snowmint = createRequire(import.meta.url)(process.argv[2]);
console.log(await runCases(snowmint, await text(process.stdin)));
