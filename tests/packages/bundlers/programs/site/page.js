// A test makes app.js from one of the scripts that export `report`.
import { report } from "./app.js";

document.querySelector("output").textContent = JSON.stringify(await report());
