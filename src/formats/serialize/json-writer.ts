import { isFloating, numericOf } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { itemAt, lengthOf, type Loose } from "../../model/loose.ts";
import type { XMap } from "../../model/map.ts";
import { asOneItem } from "../../model/marklogic-markup.ts";
import { JsonArray, MutableMap } from "../../model/marklogic-values.ts";
import { ARRAY, BINARY, NULL, OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { CharacterRules } from "./characters.ts";
import type { SerializationParameters } from "./parameters.ts";

const NEEDS_ESCAPE = /[^ !#-.0-[\]-~\xa0-\ud7ff]/;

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

  value(items: Loose): string {
    const length = lengthOf(items);
    if (length > 1) throw new CoppiceError("SERE0023", `JSON has no form for a sequence of ${length} items`);
    return length === 0 ? "null" : this.item(itemAt(items, 0));
  }

  private item(item: Item): string {
    if (typeof item !== "object") return typeof item === "string" ? this.string(item) : String(item);
    if (item instanceof MutableMap)
      return this.object(Array.from(item.entries, ([key, items]) => [key, asOneItem(items)]));
    if (item instanceof JsonArray) return this.array(item.members.map(asOneItem));
    if (item.family === "marklogic" && item.toJson) return this.item(item.toJson());
    if (item.family === "map") return this.map(item);
    if (item.family === "array") return this.array(item.looseMembers());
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

  private map(map: XMap): string {
    const entries: [string, Loose][] = [];
    let mayRepeat = !this.characters.changesNothing;
    map.forEach((key, value) => {
      mayRepeat ||= typeof key !== "string";
      entries.push([String(key), value]);
    });
    return this.object(entries, mayRepeat);
  }

  private object(entries: readonly (readonly [string, Loose])[], mayRepeat = true): string {
    if (mayRepeat && !this.parameters.allowDuplicateNames)
      this.requireDistinct(entries.map(([name]) => name));
    const colon = this.parameters.indent ? ": " : ":";
    return this.container("{", "}", entries, (entry) => this.string(entry[0]) + colon + this.value(entry[1]));
  }

  private requireDistinct(names: readonly string[]): void {
    const seen = new Set<string>();
    const repeated = names.find((name) => seen.size === seen.add(this.characters.normalize(name)).size);
    if (repeated === undefined) return;
    throw new CoppiceError(
      "SERE0022",
      `The key ${this.string(repeated)} would occur twice in one JSON object`,
    );
  }

  private array(members: readonly Loose[]): string {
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
    if (characters.changesNothing && !NEEDS_ESCAPE.test(text)) return `"${text}"`;
    const escape = (run: string): string =>
      characters
        .escapeUnencodable(JSON.stringify(run).slice(1, -1), escapeUnits)
        .replaceAll("/", "\\/")
        .replace(/[\x7f-\x9f]/g, escapeUnits);
    return `"${characters.expand(text, escape)}"`;
  }
}

export function escapeUnits(character: string): string {
  return character.replace(
    /[^]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
  );
}
