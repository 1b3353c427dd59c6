// XML and JSON in one shape, for the views.
import type { Item } from "../api/query.ts";

export interface Tree {
  readonly kind: "document" | "element" | "object" | "array" | "text" | "comment" | "string" | "literal";
  /** An element's name, or the key of an object's member. */
  readonly name?: string;
  readonly attributes?: readonly (readonly [name: string, value: string])[];
  readonly children?: readonly Tree[];
  readonly value?: string;
}

type Source = Pick<Item, "format" | "value">;

/** How many characters are parsed at once. More would hold the page up. */
export const LONGEST_PARSED = 2_000_000;

/** Those that do not fit in `LONGEST_PARSED` stay text. */
export function treesOf(items: readonly Source[]): Tree[] {
  let room = LONGEST_PARSED;
  const formats = items.map(({ format, value }) =>
    value.length <= room ? ((room -= value.length), format) : "text",
  );
  // One parse for all costs a tenth of one for each.
  const xml = items.map(({ value }, index) => `<_>${formats[index] === "xml" ? value : ""}</_>`).join("");
  const parsed = formats.includes("xml") && new DOMParser().parseFromString(`<_>${xml}</_>`, "text/xml");
  const holders = parsed && !parsed.querySelector("parsererror") ? [...parsed.documentElement.children] : [];
  return items.map(({ value }, index) => {
    if (formats[index] === "json") return jsonTree(value);
    const roots = holders[index] ? xmlChildren(holders[index]) : [];
    return roots.length > 1 ? { kind: "document", children: roots } : (roots[0] ?? { kind: "text", value });
  });
}

export const treeOf = (item: Source): Tree => treesOf([item])[0];

function xmlChildren(parent: Element): Tree[] {
  const trees: Tree[] = [];
  const hasElements = parent.firstElementChild !== null;
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const value = node.nodeValue ?? "";
    if (node instanceof Element) {
      const attributes = Array.from(node.attributes, ({ name, value }) => [name, value] as const);
      trees.push({ kind: "element", name: node.nodeName, attributes, children: xmlChildren(node) });
    } else if (node instanceof Comment) trees.push({ kind: "comment", value: `<!--${value}-->` });
    else if (!(node instanceof Text)) trees.push({ kind: "comment", value: `<?${node.nodeName} ${value}?>` });
    else if (!hasElements || value.trim()) trees.push({ kind: "text", value });
  }
  return trees;
}

/** `JSON.parse` would round 64-bit ids, and move keys that are numbers. The text is known to be valid. */
function jsonTree(text: string): Tree {
  const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,:[\]{}]+/g;
  const next = () => tokens.exec(text)![0];
  const read = (token: string, name?: string): Tree => {
    if (token.startsWith('"')) return { kind: "string", name, value: JSON.parse(token) };
    if (token !== "[" && token !== "{") return { kind: "literal", name, value: token };
    const children: Tree[] = [];
    for (let member = next(); member !== "]" && member !== "}"; member = next())
      children.push(token === "[" ? read(member) : read(next(), JSON.parse(member)));
    return { kind: token === "[" ? "array" : "object", name, children };
  };
  try {
    return read(next());
  } catch (error) {
    // It nests deeper than the stack allows.
    if (error instanceof RangeError) return { kind: "text", value: text };
    throw error;
  }
}

/** JSON with a line for each member. */
export function indented({ kind, name, value, children = [] }: Tree, indent = ""): string {
  const start = indent + (name === undefined ? "" : `${JSON.stringify(name)}: `);
  if (value !== undefined) return start + (kind === "string" ? JSON.stringify(value) : value);
  const [open, close] = kind === "array" ? "[]" : "{}";
  const members = children.map((child) => indented(child, `${indent}  `)).join(",\n");
  return start + open + (members && `\n${members}\n${indent}`) + close;
}
