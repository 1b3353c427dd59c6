import { requireCollation } from "../../model/collation.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { usesVariable, variablesOfClause } from "../inference/dependencies.ts";
import { ANY_ATOMIC, optional } from "../inference/static-type.ts";
import { Grouper, Sorter } from "../runtime/tuples.ts";
import { expressionsOfClause } from "../inference/tree-edits.ts";
import type { Clause, Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { optionalAtomic, truthOf, valueStream } from "./conversion.ts";
import { positionBound } from "./filters.ts";
import { asOptionalItem, heldArray, heldOne, pack, sizeOf, unpack } from "./held.ts";
import type { Scope } from "./scope.ts";
import { feeding, holdArray, produced, type Sink, type Stream, streamOf } from "./stream.ts";
import { asItem, integerValue, itemValue, type Value } from "./value.ts";
import { bind, bindChecked, variableStream } from "./variables.ts";
import { forEachWindow } from "./windows.ts";

type ClauseOf<Kind> = Extract<Clause, { kind: Kind }>;

/** One clause's view of the others. */
interface Stage {
  readonly scope: Scope;
  /** Where the result goes. */
  readonly sink: Sink;
  /** Writes the earlier clauses, with `body` run for each of their tuples. */
  before(body: () => void): void;
  /** Writes the later clauses and the result. */
  after(): void;
  /** The variables of the earlier clauses that the later ones use. */
  liveVariables(): Variable[];
}

export function flwor(scope: Scope, expr: ExprOf<"flwor">, type: SequenceType): Stream {
  const { clauses, result } = expr;
  const writeUpTo = (count: number, sink: Sink, after: () => void): void => {
    if (count === 0) return after();
    writeClause(clauses[count - 1], {
      scope,
      sink,
      after,
      before: (body) => writeUpTo(count - 1, sink, body),
      liveVariables: () => liveAfter(expr, count),
    });
  };
  return produced(scope.code, type, (sink) =>
    writeUpTo(clauses.length, sink, () => scope.stream(result).each(sink)),
  );
}

function liveAfter({ clauses, result }: ExprOf<"flwor">, count: number): Variable[] {
  const later = [...clauses.slice(count).flatMap(expressionsOfClause), result];
  const bound = clauses.slice(0, count).flatMap(variablesOfClause);
  return bound.filter((variable) => later.some((expr) => usesVariable(expr, variable)));
}

function writeClause(clause: Clause, stage: Stage): void {
  const { scope, before, after } = stage;
  const { code } = scope;
  switch (clause.kind) {
    case "for":
      return before(() => writeFor(clause, stage));
    case "let":
      return before(() => {
        bindChecked(scope, clause.variable, scope.stream(clause.value));
        after();
      });
    case "where":
      return before(() => code.when(truthOf(scope, scope.stream(clause.condition)), after));
    case "count": {
      const counter = code.variable("0");
      return before(() => {
        bind(scope, clause.variable, heldOne(integerValue(code.define(`++${counter}`))));
        after();
      });
    }
    case "window":
      return before(() => forEachWindow(scope, clause, after));
    case "order-by":
      return writeOrderBy(clause, stage);
    case "group-by":
      return writeGroupBy(clause, stage);
  }
}

function writeFor(
  { variable, position, source, allowingEmpty }: ClauseOf<"for">,
  { scope, sink, after }: Stage,
): void {
  const { code } = scope;
  const items = scope.stream(source);
  const writeTuple = (value: Stream, place: () => string): void => {
    bindChecked(scope, variable, value);
    if (position) bind(scope, position, heldOne(integerValue(code.define(place()))));
    after();
  };
  if (allowingEmpty) {
    const array = holdArray(code, items);
    return code.count("0", `Math.max(${array}.length, 1)`, (index) => {
      const value = streamOf(code, {
        shape: "optional",
        value: itemValue(code.define(`${array}[${index}]`), items.type.item),
      });
      writeTuple(value, () => `Math.min(${index} + 1, ${array}.length)`);
    });
  }
  const counter = position && code.variable("0");
  items.each(feeding(sink, (value) => writeTuple(valueStream(scope, value), () => `++${counter}`)));
}

function keyOf(scope: Scope, value: Expr, role: string): string {
  const inner = scope.at(value.location);
  return scope.code.reuse(asOptionalItem(scope.code, optionalAtomic(inner, inner.stream(value), role)));
}

function writeOrderBy(
  { keys, limit }: ClauseOf<"order-by">,
  { scope, before, after, liveVariables }: Stage,
): void {
  const { code, types } = scope;
  const orderings = keys.map((key) => ({ ...key, collation: requireCollation(key.collation) }));
  const kept = limit ? `Math.max(${positionBound(scope, limit)}, 0)` : "Infinity";
  const sorter = code.define(code.construct(Sorter, code.constant(orderings), kept));
  const live = liveVariables();
  before(() => {
    const fields = [
      ...keys.map(({ value }) => keyOf(scope, value, "a key of order by")),
      ...live.map((variable) =>
        pack(code, variableStream(scope, variable).hold(), types.ofVariable(variable)),
      ),
    ];
    code.line(`${scope.located(`${sorter}.add([${fields.join(", ")}])`)};`);
  });
  const tuples = code.define(scope.located(`${sorter}.sorted()`));
  code.count("0", `${tuples}.length`, (index) => {
    live.forEach((variable, field) => {
      const packed = code.define(`${tuples}[${index}][${keys.length + field}]`);
      bind(scope, variable, unpack(packed, types.ofVariable(variable)));
    });
    after();
  });
}

function writeGroupBy({ keys, regrouped }: ClauseOf<"group-by">, { scope, before, after }: Stage): void {
  const { code, types } = scope;
  const collations = keys.map(({ collation }) => requireCollation(collation));
  const areCounted = regrouped.map(({ isCounted }) => isCounted === true);
  const grouper = code.define(code.construct(Grouper, code.constant(collations), code.constant(areCounted)));
  before(() => {
    const values = keys.map(({ value }) => keyOf(scope, value, "a key of group by"));
    const group = code.define(
      values.reduce((outer, key) => `${grouper}.within(${outer}, ${key})`, `${grouper}.all`),
    );
    regrouped.forEach(({ value, isCounted }, field) => {
      if (isCounted)
        return code.line(`${group}.values[${field}] += ${sizeOf(code, scope.stream(value).hold())};`);
      const item = (each: Value): void => code.line(`${group}.values[${field}].push(${asItem(code, each)});`);
      scope.stream(value).each({ simple: true, item });
    });
  });
  code.count("0", `${grouper}.groups.length`, (index) => {
    const group = code.define(`${grouper}.groups[${index}]`);
    keys.forEach(({ variable }, field) => {
      const key = unpack(code.define(`${group}.keys[${field}]`), optional(ANY_ATOMIC));
      bindChecked(scope, variable, streamOf(code, key));
    });
    regrouped.forEach(({ variable }, field) => {
      const gathered = code.define(`${group}.values[${field}]`);
      bind(
        scope,
        variable,
        areCounted[field]
          ? heldOne(integerValue(gathered))
          : heldArray(gathered, types.ofVariable(variable).item),
      );
    });
    after();
  });
}
