import { isFloating, numericOf } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { JsonArray, MutableMap } from "../../model/marklogic-values.ts";
import { ARRAY, BINARY, NULL, OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { CharacterRules } from "./characters.ts";
import type { SerializationParameters } from "./parameters.ts";

/** The json output method, which also takes MarkLogic's JSON nodes, maps and arrays. */
export class JsonWriter {
  private readonly parameters: SerializationParameters;
  private readonly characters: CharacterRules;
  private readonly markupOf: (node: XNode) => string;
  private margin = "\n";

  constructor(parameters: SerializationParameters, markupOf: (node: XNode) => string) {
    this.parameters = parameters;
    this.characters = new CharacterRules(parameters);
    this.markupOf = markupOf;
  }

  value(items: Sequence): string {
    if (items.length > 1)
      throw new CoppiceError("SERE0023", `JSON has no form for a sequence of ${items.length} items`);
    return items.length === 0 ? "null" : this.item(items[0]);
  }

  private item(item: Item): string {
    if (typeof item !== "object") return typeof item === "string" ? this.string(item) : String(item);
    if (item instanceof MutableMap) return this.object([...item.entries]);
    if (item instanceof JsonArray) return this.array(item.members);
    if (item.family === "marklogic" && item.toJson) return this.item(item.toJson());
    if (item.family === "map") return this.object(item.entries().map(([key, value]) => [String(key), value]));
    if (item.family === "array") return this.array(item.members());
    if (item.family === "node")
      return this.node(new XNode(item.table, contentRow(item.table, item.row)), item);
    if (item.family === "function")
      throw new CoppiceError("SERE0021", `JSON has no form for ${describeItem(item)}`);
    if (isFloating(item) && !Number.isFinite(item.value)) {
      throw new CoppiceError("SERE0020", `JSON has no form for the number ${item.toString()}`);
    }
    return numericOf(item) === undefined ? this.string(item.toString()) : item.toString();
  }

  private node(content: XNode, node: XNode): string {
    const { kind } = content;
    if (kind === OBJECT)
      return this.object(content.children().map((child) => [localOf(child.name), [child]]));
    if (kind === ARRAY) return this.array(content.children().map((child) => [child]));
    if (kind > BINARY) return kind === NULL ? "null" : content.stringValue();
    const isJsonString = kind === TEXT && (node.parent()?.kind ?? TEXT) >= OBJECT;
    return this.string(isJsonString ? node.stringValue() : this.markupOf(node));
  }

  private object(entries: readonly (readonly [string, Sequence])[]): string {
    const seen = new Set<string>();
    return this.container("{", "}", entries, ([name, value]) => {
      const key = this.string(name);
      const normalized = this.characters.normalize(name);
      if (seen.has(normalized) && !this.parameters.allowDuplicateNames) {
        throw new CoppiceError("SERE0022", `The key ${key} would occur twice in one JSON object`);
      }
      seen.add(normalized);
      return `${key}${this.parameters.indent ? ": " : ":"}${this.value(value)}`;
    });
  }

  private array(members: readonly Sequence[]): string {
    return this.container("[", "]", members, (member) => this.value(member));
  }

  private container<Member>(
    open: string,
    close: string,
    members: readonly Member[],
    write: (member: Member) => string,
  ): string {
    if (!this.parameters.indent || members.length === 0) return open + members.map(write).join(",") + close;
    const outer = this.margin;
    const inner = (this.margin += "  ");
    const text = open + inner + members.map(write).join(`,${inner}`) + outer + close;
    this.margin = outer;
    return text;
  }

  private string(text: string): string {
    const { characters } = this;
    const escape = (run: string): string =>
      characters
        .escapeUnencodable(JSON.stringify(run).slice(1, -1), escapeUnits)
        .replaceAll("/", "\\/")
        .replace(/[\x7f-\x9f]/g, escapeUnits);
    return `"${characters.expand(text, escape)}"`;
  }
}

function escapeUnits(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
  );
}
