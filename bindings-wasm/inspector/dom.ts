/** Building elements. Strings only ever become text nodes, so nothing pasted can turn into markup. */

export type Child = Node | string;

/** A new element with these classes and children. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** An element of index.html. */
export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} with the id ${id}`);
  return found;
}

export type Fact = [name: string, ...value: Child[]];

/** Names beside their values. */
export function factList(facts: Fact[]): HTMLElement {
  const rows = facts.map(([name, ...value]) =>
    element("div", "", element("dt", "", name), element("dd", "", ...value)),
  );
  return element("dl", "facts", ...rows);
}

/** A row that opens. Its body is made at first opening, since a long paste has thousands that nobody looks at. */
export function disclosure(className: string, heading: Child[], body: () => Child[], open: boolean): HTMLElement {
  const details = element("details", className, element("summary", "", ...heading));
  const fill = () => details.append(element("div", "body", ...body()));
  if (open) fill();
  else details.addEventListener("toggle", fill, { once: true });
  details.open = open;
  return details;
}
