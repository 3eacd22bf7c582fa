/** The functions that the wasm modules call. An exception thrown through one would leak its stack for good. */

/** Where `src/results.rs` builds a call's result. */
export const stack: unknown[] = [];

function popObject(size: number): object {
  const flat = stack.splice(stack.length - 2 * size);
  const object: Record<string, unknown> = {};
  for (let index = 0; index < flat.length; index += 2) object[flat[index] as string] = flat[index + 1];
  return object;
}

/** In the order of `Kind` in `src/results.rs`. */
const KINDS: ((number: number) => unknown)[] = [
  () => null,
  Boolean,
  Number,
  (ms) => new Date(ms),
  (length) => stack.splice(stack.length - length),
  popObject,
];

export function push(kind: number, number: number): void {
  stack.push(KINDS[kind]!(number));
}

export function pushText(value: string | bigint): void {
  stack.push(value);
}

export { pushText as pushBig };

export function fillRandom(bytes: Uint8Array<ArrayBuffer>): boolean {
  try {
    crypto.getRandomValues(bytes);
    return true;
  } catch {
    return false;
  }
}
