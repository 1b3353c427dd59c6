// Writes the declarations of server-side JavaScript's globals, from the table of built-ins. The build runs it.
import { readFileSync, writeFileSync } from "node:fs";
import { camelCase } from "../../src/model/name-case.ts";
import { spreadsArrays } from "../../src/javascript/functions/arrays.ts";
import { CONSTRUCTOR_NAMES, scriptNamespaces, scriptRows } from "../../src/javascript/functions/names.ts";
import { derivesFrom } from "../../src/model/atomic/types.ts";
import { DOCUMENT, ELEMENT } from "../../src/model/nodes/kinds.ts";
import { allowsEmpty, allowsMany, type ItemType, type SequenceType } from "../../src/model/sequence-type.ts";
import { BuiltinEntry } from "../../src/xquery/function-table.ts";

const OUTPUT = "dist/types/javascript.d.ts";

/** These give back members of what they are given. */
const GENERIC: Readonly<Record<string, string>> = {
  "fn.head": "<Member>(items: Sequence<Member>): Member | null",
  "fn.tail": "<Member>(items: Sequence<Member>): Sequence<Member>",
  "fn.subsequence": "<Member>(items: Sequence<Member>, start: number, length?: number): Sequence<Member>",
};

function givenItem(type: ItemType): string {
  if (type.kind === "function") return "((...args: any[]) => unknown)";
  if (type.kind !== "atomic") return "Item";
  if (type.name === "xs:boolean") return "boolean";
  return derivesFrom(type.name, "xs:numeric") ? "Numeric" : "Atomic";
}

function given(type: SequenceType, spreads: boolean): string {
  const item = givenItem(type.item);
  if (allowsMany(type.occurrence) && spreads) return `Many<${item}>`;
  return allowsEmpty(type.occurrence) ? `Optional<${item}>` : item;
}

function returnedItem(type: ItemType): string {
  switch (type.kind) {
    case "node":
      return type.nodeKind === DOCUMENT ? "Document" : type.nodeKind === ELEMENT ? "Element" : "Node";
    case "marklogic":
      if (type.name === "json:array") return "any[]";
      return /^(map|json):/.test(type.name) ? "Record<string, any>" : "AtomicValue";
    case "atomic":
      if (type.name === "xs:anyAtomicType") return "any";
      if (type.name === "xs:boolean") return "boolean";
      if (type.name === "xs:unsignedLong") return "Id";
      if (derivesFrom(type.name, "xs:numeric")) return "number";
      return derivesFrom(type.name, "xs:string") || type.name === "xs:anyURI" ? "string" : "AtomicValue";
    default:
      return "any";
  }
}

function returned({ item, occurrence }: SequenceType): string {
  if (item.kind === "none") return "null";
  const type = returnedItem(item);
  if (allowsMany(occurrence)) return `Sequence<${type}>`;
  return allowsEmpty(occurrence) ? `${type} | null` : type;
}

function signatureOf(entry: BuiltinEntry): string {
  const { parameters, parameterNames, row } = entry;
  const written = parameters.map((type, index) => {
    // A parameter cannot be named by a keyword.
    const name = camelCase(parameterNames[index]).replace(
      /^(function|new|default|in|case|class|var|with|for|if)$/,
      "$&_",
    );
    const accepted = given(type, spreadsArrays(entry, index));
    if (row.variadic && index === parameters.length - 1) return `...${name}: (${accepted})[]`;
    return index < parameters.length - (row.optional ?? 0)
      ? `${name}: ${accepted}`
      : `${name}?: ${accepted} | null`;
  });
  return `(${written.join(", ")}): ${returned(entry.result)}`;
}

function membersOf(prefix: string, local: string): string[] {
  const name = `${prefix}.${local}`;
  return (scriptRows().get(name) ?? []).flatMap((row) => {
    const doc = `/** ${row.doc.replaceAll("*/", "*\\/")} */`;
    return [GENERIC[name], signatureOf(new BuiltinEntry(row))]
      .filter(Boolean)
      .flatMap((signature) => [doc, `${local}${signature};`]);
  });
}

function constructorOf(name: string): string {
  const type = { string: "string", boolean: "boolean", integer: "Id" }[name] ?? "AtomicValue";
  return `${name}: { (value: Item): ${type}; new (value: Item): ${type} };`;
}

function namespaceOf(name: string, members: readonly string[]): string {
  return `declare var ${name}: {\n${members.map((member) => `  ${member}\n`).join("")}};\n`;
}

export function scriptTypes(): string {
  return [
    "// The globals of server-side JavaScript in coppice. Use them without the types of the DOM and of Node.\n",
    readFileSync(new URL("classes.d.ts.txt", import.meta.url), "utf8"),
    namespaceOf("xs", CONSTRUCTOR_NAMES.map(constructorOf)),
    ...Array.from(scriptNamespaces(), ([prefix, names]) =>
      namespaceOf(
        prefix,
        names.flatMap((local) => membersOf(prefix, local)),
      ),
    ),
  ].join("\n");
}

if (process.argv[1] === import.meta.filename) writeFileSync(OUTPUT, scriptTypes());
