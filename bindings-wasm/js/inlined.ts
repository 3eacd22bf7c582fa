/**
 * Compiles a module from the text that `inline` in `xtask/src/wasm.rs` wrote with these digits. `common` has a 1
 * for each byte that is written as one digit, and a 0 for each of the others.
 */
export function compile(digits: string, common: string, text: string): WebAssembly.Module {
  const values = new Uint8Array(128);
  for (let value = 0; value < digits.length; value++) values[digits.charCodeAt(value)] = value;
  const base = digits.length - 2;
  const order = [...Array(256).keys()];
  order.sort((a, b) => +common[b]! - +common[a]!);
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const value = values[text.charCodeAt(index)]!;
    bytes[length++] = order[value < base ? value : (value - base + 1) * base + values[text.charCodeAt(++index)]!]!;
  }
  return new WebAssembly.Module(bytes.subarray(0, length));
}
