import { report } from "../ids.js";
import Client from "./client.js";

export const dynamic = "force-dynamic";

export default function Page() {
  return <Client server={report()} />;
}
