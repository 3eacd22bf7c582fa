import { Layout, Lease, SnowmintError, uuid7 } from "snowmint";

function refusal(call) {
  try {
    call();
    return null;
  } catch (error) {
    return error instanceof SnowmintError && `${error.code}: ${error.message}`;
  }
}

export function report() {
  return [uuid7, () => new Lease("redis://ids"), () => new Layout("discord").sql("id", "duckdb")].map(refusal);
}
