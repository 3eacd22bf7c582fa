// A test makes app.js from one of the scripts that export `report`.
import { report } from "./app.js";

Promise.resolve(report()).then((found) => (document.querySelector("output").textContent = JSON.stringify(found)));
