// Passes its input through the page's JSON parser.
import { text } from "node:stream/consumers";
import { parseJson } from "./json.js";

console.log(JSON.stringify(parseJson(await text(process.stdin))));
