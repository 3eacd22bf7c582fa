import { rust, type Kept } from "./rust.js";

const next = rust("next");
const markSibling = rust("markSibling");

/** Where every copy of either package finds which of them keeps process state in this realm. It must never change. */
const OWNER = Symbol.for("snowmint.processState");
const OWN_COPY = Symbol("this copy of the wasm");

/** Each copy has memory of its own, so Rust is told to refuse `state: "process"` in all but the first. */
export function claimProcessState(copy: unknown): void {
  const owner = ((globalThis as Record<symbol, unknown>)[OWNER] ??= copy);
  if (owner !== copy) markSibling("a second installed copy of snowmint");
}

/** The few things that Node's generators do differently. These are wasm's ways, and the Node package replaces them. */
export const platform = {
  /** A function that takes an ID with these field bits, if it can at once. */
  nextOf: (issuer: Kept, bits: bigint) => (): bigint | undefined =>
    next(issuer.number, bits).value<bigint | null>(0) ?? undefined,
  /** SNOWMINT_STATE_DIR, as this thread sees it. */
  stateVariable: (): string => "",
  /** The lease that a field's value stands for, if that is a store's URL. */
  leaseAt: (_spec: string, _field: unknown, _value: unknown): object | undefined => undefined,
  /** Learns of a new issuer that uses the real clock. */
  noteIssuer(hasProcessState: boolean): void {
    if (hasProcessState) claimProcessState(OWN_COPY);
  },
  /** Passes on what happened while a call waited. */
  publishEvents(): void {},
  /** Waits between two polls of an async call. */
  pause: (ms: number, _isForDisk: boolean): Promise<void> => timer(ms),
};

export function timer(ms: number): Promise<void> {
  return new Promise((resume) => setTimeout(resume, Math.ceil(ms)));
}

/** Whether Jest, Vitest or Sinon has replaced `setTimeout` by one that fires only when a test says so. */
export function timersAreFake(): boolean {
  return "clock" in setTimeout || "_isMockFunction" in setTimeout;
}
