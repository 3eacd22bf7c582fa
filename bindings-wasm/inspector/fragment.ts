/** The page's state as a URL fragment, which browsers never send to a server. */

const NAMES = ["ids", "layout", "view", "from", "to", "kind", "zone", "dialect", "column"] as const;

export type State = Record<(typeof NAMES)[number], string>;

/** Never throws: unknown names are ignored, and a broken escape is kept as text. */
export function readFragment(): State {
  const parameters = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(NAMES.map((name) => [name, parameters.get(name) ?? ""])) as State;
}

export function linkTo(state: State): string {
  const link = new URL(location.href);
  link.hash = String(new URLSearchParams(NAMES.filter((name) => state[name]).map((name) => [name, state[name]])));
  return link.href;
}
