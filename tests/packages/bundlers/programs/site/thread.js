import { report } from "./both.js";

postMessage(report());
