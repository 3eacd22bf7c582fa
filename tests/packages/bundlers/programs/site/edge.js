import { report } from "./both.js";

export default { fetch: () => Response.json(report()) };
