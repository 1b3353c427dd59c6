// What a plan asks of range and geospatial indexes. An `operand` is a position among the search's operands.
import { type IndexDefinition, isGeospatial } from "../../../index/columns/definition.ts";
import type { PatternStep } from "../../../index/node-pattern.ts";
import type { Step } from "../../../index/query.ts";
import { type AtomicType, derivesFrom } from "../../../model/atomic/types.ts";
import { requireCollation } from "../../../model/collation.ts";
import { sameCollation } from "../../../database/config/find-index.ts";
import type { Comparator } from "../../syntax/tree.ts";

/** Values that indexes hold, as seen from a node that a search finds. */
export interface Field {
  /** Any of these serves, if its type fits. */
  readonly indexes: readonly IndexDefinition[];
  /** The child steps to the node that has the entry. */
  readonly steps: readonly PatternStep[];
  /** As the query writes it. */
  readonly text: string;
  /** The value's name, if a JSON property can have it. */
  readonly jsonName?: Step;
}

/** How a query reads the values of a field before it compares them. */
interface Reading {
  /** Absent if they stay untyped. */
  readonly cast?: AtomicType;
  readonly collation: string;
}

export interface Comparison extends Reading {
  readonly kind: "comparison";
  readonly field: Field;
  readonly operator: Comparator;
  readonly isGeneral: boolean;
  readonly operand: number;
  /** Which half of the points it is about, if the field's index is geospatial. */
  readonly coordinate?: "latitude" | "longitude";
}

export interface Distance {
  readonly kind: "distance";
  readonly field: Field;
  readonly center: number;
  readonly radius: number;
  readonly options?: number;
}

export type TestTemplate = Comparison | Distance | { readonly kind: "present"; readonly field: Field };

/** Only the `limit` nodes with the least or greatest keys matter. */
export interface Ranking extends Reading {
  /** It has one index, in the order of the keys. */
  readonly field: Field;
  readonly descending: boolean;
  readonly limit: number;
  /** A node with no key would come first, and no test rules such nodes out. */
  readonly needsEveryKey: boolean;
}

export interface Selection {
  readonly pattern: readonly PatternStep[];
  readonly tests: readonly TestTemplate[];
  readonly ranking?: Ranking;
}

/** Whether an index decides a comparison, or only rules values out. */
type Fit = "exact" | "loose";

const TIMES = ["xs:dateTime", "xs:date", "xs:time", "xs:dayTimeDuration", "xs:yearMonthDuration"];

export const isNumberType = (type: string): boolean => derivesFrom(type, "xs:numeric");
const isTextType = (type: string): boolean => type === "xs:untypedAtomic" || derivesFrom(type, "xs:string");

/** The type that a node's value takes to be compared with an operand. */
export function comparedAs(
  { cast, isGeneral }: Pick<Comparison, "cast" | "isGeneral">,
  operand: string,
  hasJson: boolean,
): string {
  if (cast) return cast;
  if (isNumberType(operand) && (isGeneral || hasJson)) return "xs:double";
  if (isTextType(operand) || !isGeneral) return "xs:string";
  return operand === "xs:dateTimeStamp" ? "xs:dateTime" : operand;
}

/** `hasJson` says that some of the values are not untyped text, such as JSON numbers. */
export function fitOf(
  test: Omit<Comparison, "operand" | "field">,
  index: IndexDefinition,
  operand: string,
  hasJson: boolean,
): Fit | undefined {
  const type = comparedAs(test, operand, hasJson);
  const indexType = isGeospatial(index.type) ? "xs:double" : `xs:${index.type}`;
  if (type === "xs:string") {
    if (indexType !== type || !isTextType(operand)) return undefined;
    if (hasJson && (test.cast || operand === "xs:untypedAtomic")) return undefined;
    const wantsSameText = test.operator === "eq" && requireCollation(test.collation).equalsIsIdentity;
    return wantsSameText || sameCollation(index.collation, test.collation)
      ? hasJson
        ? "loose"
        : "exact"
      : undefined;
  }
  if (!isNumberType(type)) {
    return TIMES.includes(type) && indexType === type && derivesFrom(operand, type as AtomicType)
      ? "exact"
      : undefined;
  }
  if (!isNumberType(indexType) || !isNumberType(operand) || type === "xs:float") return undefined;
  if (type === "xs:double" && !hasJson) return indexType === "xs:float" ? "loose" : "exact";
  // Beside a float a decimal loses digits, and a cast to an integer cuts a JSON number short.
  return operand === "xs:float" || (hasJson && derivesFrom(type, "xs:integer")) ? undefined : "loose";
}
