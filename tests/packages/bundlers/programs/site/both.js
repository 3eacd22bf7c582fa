import { SnowmintError, decodeObjectId } from "snowmint";
import { report as snowflakes } from "./snowflakes.js";
import { report as uuids } from "./uuids.js";

function refusal() {
  try {
    return decodeObjectId("nonsense");
  } catch (error) {
    return error instanceof SnowmintError && error.code;
  }
}

export function report() {
  return { ...snowflakes(), ...uuids(), refusal: refusal() };
}
