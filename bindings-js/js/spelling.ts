/** Rust spells names as Python does, and these respell them. */

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, next: string) => next.toUpperCase());
}

/** A message from Rust, which has the names of the API in backticks. */
export function respell(message: string): string {
  return message.replace(/`\w+`/g, camelCase);
}

/** A result with its own keys respelt, but not those of anything inside it. */
export function respelt<Result>(result: object): Result {
  return Object.fromEntries(Object.entries(result).map(([key, value]) => [camelCase(key), value])) as Result;
}
