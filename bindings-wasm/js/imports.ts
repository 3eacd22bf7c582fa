/** The functions that the wasm modules call. An exception thrown through one would leak its stack for good. */

let received: string | undefined;

/** It comes as UTF-16, since Jest's jsdom and some engines have no `TextDecoder`. */
export function receiveText(units: ArrayLike<number>): void {
  received = (received ?? "") + String.fromCharCode.apply(null, units as number[]);
}

/** The text of the results of the call that has just run, if they had any. */
export function takeText(): string | undefined {
  const text = received;
  received = undefined;
  return text;
}

export function fillRandom(bytes: Uint8Array<ArrayBuffer>): boolean {
  try {
    crypto.getRandomValues(bytes);
    return true;
  } catch {
    return false;
  }
}
