/** What the empty page offers to try. */

import { byId, element } from "./dom.js";

const EXAMPLES = {
  "A bare Snowflake ID": "175928847299117063",
  "A link to a tweet": "https://x.com/i/status/1212092628029698048",
  "A version 7 UUID": "017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
  "A version 1 UUID": "c232ab00-9414-11ec-b3c8-9f6bdeced846",
  "A MongoDB ObjectId": 'ObjectId("507f1f77bcf86cd799439011")',
  "A ULID": "01ARZ3NDEKTSV4RRFFQ69G5FAV",
  "A TypeID": "user_01h455vb4pex5vsknk084sn02q",
  "A KSUID": "0ujtsYcgvSTl8PAuAdqWYSMnLOv",
  "A link to a LinkedIn post": "https://www.linkedin.com/feed/update/urn:li:activity:7016410271239426048/",
  "A Unix timestamp": "1499074940",
  "A Windows FILETIME": "133485408000000000",
};

export function offerExamples(picked: (text: string) => void): void {
  const offer = (name: string, text: string, shown = text) => {
    const button = element("button", "", element("b", "", name), " ", element("code", "", shown));
    button.addEventListener("click", () => picked(text));
    return element("li", "", button);
  };
  byId("examples", HTMLElement).append(
    ...Object.entries(EXAMPLES).map(([name, text]) => offer(name, text)),
    offer("All of them at once", Object.values(EXAMPLES).join("\n"), "one a line"),
  );
}
