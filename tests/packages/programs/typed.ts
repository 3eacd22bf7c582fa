// It compiles only if both packages have their types, and none of them has become `any`.
import { IdGenerator, Lease, uuid7 } from "snowmint";
import { followClock } from "snowmint/testing";
import * as wasm from "snowmint-wasm";
import * as wasmTesting from "snowmint-wasm/testing";

export const id: bigint = new IdGenerator("standard", { worker: new Lease("sqlite://ids.db") }).next();
export const texts: string[] = [uuid7(), wasm.uuid7()];
export const undo: (() => void)[] = [followClock(), wasmTesting.followClock()];

// @ts-expect-error A UUID is text.
export const native: number = uuid7();
// @ts-expect-error A UUID is text.
export const portable: number = wasm.uuid7();
