import { Double } from "../atomic/numbers.ts";
import type { QName } from "../atomic/qname.ts";
import { textOf } from "../atomic/strings.ts";
import { CoppiceError } from "../errors.ts";
import { type Atomic, EMPTY } from "../item.ts";
import { JsonObject, MarkLogicValue } from "../marklogic-values.ts";
import type { TreeBuilder } from "../nodes/builder.ts";
import { settingIn } from "../options.ts";
import { suggestionByPattern } from "../suggestion.ts";
import { queryFromJson, queryToJson } from "./json.ts";
import { type KindName, type Part, QUERY_KINDS, QUERY_TYPES, type Role } from "./kinds.ts";
import { querySource } from "./source.ts";
import { appendQuery } from "./xml.ts";

/** A cts:query. It is only a description: src/search gives it meaning. */
export class CtsQuery extends MarkLogicValue {
  readonly kind: KindName;
  readonly parts: readonly Part[];
  private readonly values: readonly (readonly Atomic[])[];

  /** `given` has the values of each part, or undefined for one that is left out. */
  constructor(kind: KindName, given: readonly (readonly Atomic[] | undefined)[]) {
    super();
    this.kind = kind;
    this.parts = QUERY_KINDS[kind].parts;
    this.values = this.parts.map((part, index) => this.checked(part, given[index]));
  }

  get type(): string {
    return QUERY_TYPES.get(this.kind) as string;
  }

  get(role: Role): readonly Atomic[] {
    return this.values[this.parts.findIndex((part) => part.role === role)] ?? EMPTY;
  }

  strings(role: Role): readonly string[] {
    return this.get(role) as readonly string[];
  }

  /** The names of elements or attributes, or the keys of JSON properties. */
  names(role: Role): readonly (QName | string)[] {
    return this.get(role) as readonly (QName | string)[];
  }

  queries(role: Role = "queries"): readonly CtsQuery[] {
    return this.get(role) as readonly CtsQuery[];
  }

  number(role: "weight" | "distance"): number {
    return (this.get(role).at(0) as Double | undefined)?.value ?? 1;
  }

  has(option: string): boolean {
    return this.strings("options").includes(option);
  }

  /** The value of the option `name=value`. */
  setting(name: string): string | undefined {
    return settingIn(this.strings("options"), name);
  }

  /** The options as they are shown, in which a query of text always names its language. */
  shown({ role }: Part): readonly Atomic[] {
    const implied =
      role === "options" && /word$|value$/.test(this.kind) && this.setting("lang") === undefined;
    return implied ? [...this.get(role), "lang=en"] : this.get(role);
  }

  override appendXml(builder: TreeBuilder): void {
    appendQuery(builder, this);
  }

  override toJson(): JsonObject {
    return queryToJson(this);
  }

  toString(): string {
    return querySource(this);
  }

  private checked(part: Part, given: readonly Atomic[] | undefined): readonly Atomic[] {
    const { absent, allowed, occurrence } = part;
    if (absent && (given === undefined || (occurrence === "?" && given.length === 0))) {
      return absent.map((value) => (typeof value === "number" ? new Double(value) : value));
    }
    const values = given ?? EMPTY;
    if (occurrence !== "*" && values.length !== 1) {
      throw new CoppiceError("XDMP-QUERYNODE", `A ${this.type} has one ${part.name}, not ${values.length}`);
    }
    const wrong = allowed && values.find((value) => !allowed.test(value as string));
    if (wrong === undefined) return values;
    const code = part.role === "options" ? "XDMP-OPTION" : "XDMP-ARG";
    throw new CoppiceError(
      code,
      `${this.type} does not support ${JSON.stringify(wrong)} as its ${part.name}.${allowed ? suggestionByPattern(wrong as string, allowed) : ""}`,
    );
  }
}

/** What a value means where a query is expected: text is a word query, and an object is the JSON form. */
export function asQuery(value: Atomic): CtsQuery | undefined {
  if (value instanceof CtsQuery) return value;
  if (value instanceof JsonObject) return queryFromJson(value);
  const text = textOf(value);
  return text === undefined ? undefined : new CtsQuery("word", [[text]]);
}
