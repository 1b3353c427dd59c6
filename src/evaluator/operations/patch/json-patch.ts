import { appendJson } from "../../../formats/json/from-items.ts";
import { buildNode } from "../../../model/nodes/build.ts";
import { stringOf, typedValue } from "../../../model/atomize.ts";
import type { Sequence } from "../../../model/item.ts";
import type { EditKind } from "../../../model/nodes/edits.ts";
import { ARRAY, OBJECT, TEXT } from "../../../model/nodes/kinds.ts";
import { localOf, nameId, NO_NAME } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { fail, type Instruction, type NodeEdit, type Patch, readFields } from "./instruction.ts";
import { typedArgument } from "./functions.ts";
import { jsonPathToXPath } from "./json-path.ts";

/** The last step of an XPath, if that is a name. */
const LAST_NAME = /(?:node\(["']([^"']*)["']\)|([\p{L}\p{N}_.-]+))(?:\[[^\]]*\])*$/u;

export function readJsonPatch(document: XNode): Patch {
  const [root] = document.children();
  const list = member(root, "patch");
  if (list?.kind !== ARRAY) fail('It needs an array "patch"');
  const entries = list
    .children()
    .flatMap((each) => (each.kind === OBJECT ? each.children() : fail("Each operation is an object")));
  const isSetting = ({ name }: XNode): boolean => ["pathlang", "replace-library"].includes(localOf(name));
  const setting = (key: string): XNode | undefined =>
    member(root, key) ?? entries.find(({ name }) => localOf(name) === key);
  const language = setting("pathlang")?.stringValue() ?? "xpath";
  if (language !== "xpath" && language !== "jsonpath")
    fail(`The pathlang is xpath or jsonpath, not ${language}`);
  const library = setting("replace-library");
  return {
    instructions: entries
      .filter((each) => !isSetting(each))
      .map((each) => readInstruction(each, language === "jsonpath")),
    library: library && {
      path: textOf(library, "at") ?? fail('A replace-library needs "at"'),
      namespace: textOf(library, "ns"),
    },
  };
}

function readInstruction(node: XNode, isJsonPath: boolean): Instruction {
  const name = localOf(node.name);
  const fields = readFields(name, (key) => textOf(node, key));
  const [select, context] = [fields.select, fields.context].map((path) => path && xpathOf(path, isJsonPath));
  const content = name === "delete" ? undefined : member(node, "content");
  if (!content && name !== "delete" && !fields.apply) fail(`The operation ${name} needs "content"`);
  const match = LAST_NAME.exec(select ?? "");
  const key = match ? ((match[1] as string | undefined) ?? match[2]) : undefined;
  const instruction = (context: string | undefined, key: string | undefined): Instruction => ({
    ...fields,
    select,
    context,
    namespaces: {},
    arguments: () =>
      (content?.kind === ARRAY ? content.children() : content ? [content] : []).flatMap(argumentOf),
    edits(kind, target, computed) {
      if (kind === "append" && target.kind !== OBJECT && target.kind !== ARRAY)
        fail(`${context} selects neither an object nor an array. For an array, write array-node('NAME')`);
      const value = computed ? (computed.length > 0 ? jsonValue(computed, NO_NAME) : undefined) : content;
      return [editOf(kind, target, value, key)];
    },
  });
  return {
    ...instruction(context, name === "replace-insert" ? key : undefined),
    // The Java client takes the properties for an array, and replaces a property with an object that has it.
    onMetadata: instruction(context?.replace("/array-node('properties')", "/properties"), key),
  };
}

function xpathOf(path: string, isJsonPath: boolean): string {
  if (isJsonPath) return jsonPathToXPath(path);
  return path.startsWith("$") ? fail(`${path} is JSONPath, which needs "pathlang": "jsonpath"`) : path;
}

/** `key` names the property that is selected: the content is then the value, or an object with that property. */
function editOf(kind: EditKind, target: XNode, value: XNode | undefined, key: string | undefined): NodeEdit {
  const container = kind === "append" ? target : target.parent();
  if (!value || container?.kind !== OBJECT) return { kind, target, nodes: value ? [value] : [] };
  const own = key !== undefined && value.children().length === 1 ? member(value, key) : undefined;
  if (kind === "replace") return { kind, target, nodes: [own ?? value] };
  if (value.kind === OBJECT) return { kind, target, nodes: value.children() };
  if (key === undefined)
    fail("What is inserted into an object must be an object, whose properties are added");
  return { kind, target, nodes: [jsonValue([value], nameId("", key))] };
}

function jsonValue(items: Sequence, key: number): XNode {
  return buildNode((builder) => appendJson(builder, items, key));
}

function argumentOf(node: XNode): Sequence {
  const { table, row, kind } = member(node, "$value") ?? node;
  const value = kind === TEXT ? table.value(row) : typedValue(table, row);
  if (value === undefined) return [];
  // The Node.js client writes xs:datetime.
  const type = textOf(node, "$datatype")?.replace("datetime", "dateTime");
  return [type === undefined ? value : typedArgument(stringOf(value), type)];
}

function member(object: XNode, key: string): XNode | undefined {
  return object.kind === OBJECT ? object.children().find(({ name }) => localOf(name) === key) : undefined;
}

function textOf(object: XNode, key: string): string | undefined {
  return member(object, key)?.stringValue();
}
