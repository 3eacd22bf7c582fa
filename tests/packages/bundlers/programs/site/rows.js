/** Fifty IDs of a layout, and the times at which their rows were made. */
export function rowsOf(layout) {
  const times = Array.from({ length: 50 }, (_, day) => new Date(1_700_000_000_000 + day * 86_400_007));
  return [times.map((time) => layout.compose(time, { worker: 1, process: 2, sequence: 3 })), times];
}
