import { report } from "./ids.js";

export const config = { matcher: "/before" };
export default () => Response.json(report());
