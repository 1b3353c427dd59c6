// Turns the conditions on a node into tests of columns.
import type { WantedIndex } from "../../../database/config/find-index.ts";
import { SCALAR_TYPES } from "../../../index/columns/definition.ts";
import { derivesFrom } from "../../../model/atomic/types.ts";
import { atomizedType } from "../../inference/static-type.ts";
import { MIRRORED } from "../../optimizer/joins.ts";
import { isCall } from "../../inference/tree-edits.ts";
import type { Comparator, Expr } from "../../syntax/tree.ts";
import type { Operands } from "../operands.ts";
import { type Comparand, comparandOf, pathOf, type Subject } from "./comparands.ts";
import type { Fields, Located } from "./fields.ts";
import { comparedAs, type Comparison, fitOf, isNumberType, type TestTemplate } from "./tests.ts";

interface Condition {
  readonly value: Expr;
  readonly subject: Subject;
}

/** A comparison, with the side that is about the node first. */
interface Sides {
  readonly own: Expr;
  readonly operator: Comparator;
  readonly other: Expr;
  readonly isGeneral: boolean;
}

const POINT_CASTS = [undefined, "xs:double", "xs:float", "xs:decimal"];

export function conjunctsOf(expr: Expr): Expr[] {
  return expr.kind === "and" ? expr.operands.flatMap(conjunctsOf) : [expr];
}

export class ConditionTranslator {
  /** The indexes that are missing. */
  readonly hints: WantedIndex[] = [];
  private readonly fields: Fields;
  private readonly operands: Operands;
  private readonly collation: string;

  constructor(fields: Fields, operands: Operands, collation: string) {
    this.fields = fields;
    this.operands = operands;
    this.collation = collation;
  }

  /** For each of the conditions, all of which must hold, its test if it has one. */
  translate(conditions: readonly Condition[]): (TestTemplate | undefined)[] {
    const compared = conditions.flatMap(({ value, subject }) =>
      sidesOf(value).flatMap(({ own }) => comparandOf(own, subject) ?? []),
    );
    const present = compared.filter(({ isNeverEmpty }) => !isNeverEmpty);
    return conditions.map(({ value, subject }) => {
      const path = value.kind === "step" || value.kind === "path" ? pathOf(value, subject) : undefined;
      const isNodes = subject.types.of(value).item.kind === "node";
      const field = isNodes && path?.attribute ? this.fields.value(path) : undefined;
      if (field?.indexes.length) return { kind: "present", field };
      for (const sides of sidesOf(value)) {
        const test = this.distance(sides, subject) ?? this.comparison(sides, subject, present);
        if (test) return test;
      }
      return undefined;
    });
  }

  private comparison(
    { own, operator, other, isGeneral }: Sides,
    subject: Subject,
    present: readonly Comparand[],
  ): Comparison | undefined {
    const comparand = comparandOf(own, subject);
    const field = comparand && this.fields.value(comparand.path);
    if (
      !field ||
      (comparand.isNeverEmpty && operator === "ne") ||
      !this.operands.allows(other, !subject.variable)
    )
      return undefined;
    const test = {
      kind: "comparison",
      operator,
      isGeneral,
      cast: comparand.cast,
      collation: this.collation,
    } as const;
    const { item } = atomizedType(subject.types.of(other));
    const type = item.kind === "atomic" && item.name !== "xs:anyAtomicType" ? item.name : undefined;
    for (const choice of [{ field }, ...this.coordinates(comparand, present)]) {
      const indexes = choice.field.indexes.filter((index) =>
        [false, field.jsonName !== undefined].some(
          (hasJson) => type === undefined || fitOf(test, index, type, hasJson),
        ),
      );
      if (indexes.length > 0)
        return {
          ...test,
          ...choice,
          field: { ...choice.field, indexes, text: field.text },
          operand: this.operands.push(other),
        };
    }
    // The value index already finds the documents that have some text.
    const wanted = type === undefined ? comparand.cast : comparedAs(test, type, true);
    if (operator !== "eq" || (wanted ?? "xs:string") !== "xs:string") this.hint(field, wanted);
    return undefined;
  }

  /** An attribute is found through an index of points only where the other half must be there too. */
  private coordinates(
    { path }: Comparand,
    present: readonly Comparand[],
  ): Pick<Comparison, "field" | "coordinate">[] {
    return present.flatMap((other) => {
      if (!path.attribute || path.steps.length > 0) return [];
      const [asFirst, asSecond] = [this.fields.pair(path, other.path), this.fields.pair(other.path, path)];
      if (!asFirst || !asSecond) return [];
      return [
        { field: asFirst, coordinate: "latitude" },
        { field: asSecond, coordinate: "longitude" },
      ];
    });
  }

  /** `geo:distance(cts:point(@lat, @lon), $center) <= $radius`. */
  private distance({ own, operator, other }: Sides, subject: Subject): TestTemplate | undefined {
    const call = definitionOf(own, subject);
    if (call.kind !== "builtin-call" || !/^(geo|cts):distance$/.test(call.builtin.label)) return undefined;
    if (operator !== "le" && operator !== "lt") return undefined;
    const [first, second, ...options] = call.args;
    const isFirst = this.point(first, subject) !== undefined;
    const field = this.point(isFirst ? first : second, subject);
    const given = [isFirst ? second : first, other, ...options];
    if (!field || !given.every((expr) => this.operands.allows(expr, !subject.variable))) return undefined;
    if (field.indexes.length === 0) return void this.hints.push({ source: field.source, type: "point" });
    const positions = given.map((expr) => this.operands.push(expr));
    return { kind: "distance", field, center: positions[0], radius: positions[1], options: positions.at(2) };
  }

  private point(expr: Expr, subject: Subject): Located | undefined {
    const call = definitionOf(expr, subject);
    if (!isCall(call, "cts:point")) return undefined;
    const parts = call.args.map((arg) => comparandOf(arg, subject));
    if (!parts.every((part) => part !== undefined) || !parts.every(({ cast }) => POINT_CASTS.includes(cast)))
      return undefined;
    if (parts.length === 1)
      return parts[0].path.attribute ? undefined : this.fields.value(parts[0].path, true);
    // Function mapping would pair each latitude with each longitude, and an index does not.
    const mayMap = subject.types
      .mappedArguments(call)
      .some((maps, at) => maps && subject.types.of(call.args[at]).occurrence !== "?");
    const field = mayMap ? undefined : this.fields.pair(parts[0].path, parts[1].path);
    // Further down, the two halves could come from different nodes.
    return field?.steps.length === subject.path.steps.length ? field : undefined;
  }

  hint({ source }: Located, wanted: string | undefined): void {
    const name =
      wanted && isNumberType(wanted)
        ? derivesFrom(wanted, "xs:integer")
          ? "long"
          : "double"
        : wanted?.slice("xs:".length);
    const type = SCALAR_TYPES.find((scalar) => scalar === name);
    if (type || !wanted) this.hints.push({ source, type, collation: this.collation });
  }
}

function sidesOf(expr: Expr): Sides[] {
  if (expr.kind !== "general-comparison" && expr.kind !== "value-comparison") return [];
  const { left, operator, right } = expr;
  const isGeneral = expr.kind === "general-comparison";
  return [
    { own: left, operator, other: right, isGeneral },
    { own: right, operator: MIRRORED[operator], other: left, isGeneral },
  ];
}

/** What a `let` gave a variable, where that is about the same node. */
function definitionOf(expr: Expr, { variable, types }: Subject): Expr {
  return (
    (variable && expr.kind === "variable" && !expr.variable.type && types.definitions.get(expr.variable)) ||
    expr
  );
}
