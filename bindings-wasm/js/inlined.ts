/** Compiles a module from the text that `inline` in `xtask/src/wasm/mod.rs` wrote with these digits and common bytes. */
export function compile(digits: string, common: number[], text: string): WebAssembly.Module {
  const values = new Uint8Array(128);
  for (let value = 0; value < digits.length; value++) values[digits.charCodeAt(value)] = value;
  const base = common.length;
  const order = [...new Set([...common, ...Array(256).keys()])];
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const value = values[text.charCodeAt(index)]!;
    bytes[length++] = order[value < base ? value : (value - base + 1) * base + values[text.charCodeAt(++index)]!]!;
  }
  return new WebAssembly.Module(bytes.subarray(0, length));
}
