import { afterRestore, identify, objectId, toDate } from "snowmint";

function refusal() {
  try {
    return toDate(9e15, "ms");
  } catch (error) {
    return error.code;
  }
}

export function report() {
  const before = objectId();
  afterRestore();
  const restored = objectId().slice(8, 18) !== before.slice(8, 18);
  return { kind: identify(before)[0].kind, restored, refusal: refusal() };
}
