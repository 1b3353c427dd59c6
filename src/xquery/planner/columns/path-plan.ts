import { isDeepStrictEqual } from "node:util";
import type { WantedIndex } from "../../../database/config/find-index.ts";
import type { IndexDefinition } from "../../../index/columns/definition.ts";
import type { AtomicType } from "../../../model/atomic/types.ts";
import type { Types } from "../../inference/types.ts";
import type { Expr, ExprOf, OrderKey, Variable } from "../../syntax/tree.ts";
import { chainOf, joinChain, type Link } from "../chains.ts";
import { Operands } from "../operands.ts";
import type { Restriction } from "../plan.ts";
import { type Anchor, anchorOf, requirementsOf } from "./anchors.ts";
import { type Comparand, comparandOf, type Subject } from "./comparands.ts";
import { ConditionTranslator, conjunctsOf } from "./conditions.ts";
import { Fields } from "./fields.ts";
import { type Field, fitOf, isNumberType, type Ranking, type TestTemplate } from "./tests.ts";

export interface PlanContext {
  readonly indexes: readonly IndexDefinition[];
  readonly types: Types;
  readonly collation: string;
}

type Search = ExprOf<"database-nodes">;

/** What the columns can do for one path over the database. */
export class PathPlan {
  private readonly scan: ExprOf<"database-scan">;
  private readonly links: readonly Link[];
  private readonly context: PlanContext;
  private readonly anchor: Anchor;
  private readonly subject: Subject;
  private readonly fields: Fields;
  private readonly operands: Operands;
  private readonly translator: ConditionTranslator;
  private readonly conditions: Search["conditions"];
  private readonly tests: readonly TestTemplate[];
  /** Whether every predicate and `where` has a test. */
  private readonly isCovered: boolean;
  private ranking: Ranking | undefined;

  static of(expr: Expr, context: PlanContext, restriction?: Restriction): PathPlan | undefined {
    const { start, links } = chainOf(expr);
    return start.kind === "database-scan" ? new PathPlan(start, links, context, restriction) : undefined;
  }

  private constructor(
    scan: ExprOf<"database-scan">,
    links: readonly Link[],
    context: PlanContext,
    restriction?: Restriction,
  ) {
    this.scan = scan;
    this.links = links;
    this.context = context;
    this.anchor = anchorOf(links);
    this.subject = { path: { steps: [] }, types: context.types };
    this.fields = new Fields(context.indexes, this.anchor.pattern);
    this.operands = new Operands(scan.operands, restriction?.unbound);
    this.translator = new ConditionTranslator(this.fields, this.operands, context.collation);

    const predicates = this.anchor.predicates.flatMap(conjunctsOf);
    const wheres = this.anchor.rest.length === 0 ? (restriction?.conditions.flatMap(conjunctsOf) ?? []) : [];
    const tests = this.translator.translate([
      ...predicates.map((value) => ({ value, subject: this.subject })),
      ...wheres.map((value) => ({ value, subject: { ...this.subject, variable: restriction?.variable } })),
    ]);
    this.conditions = predicates.map((value, at) => ({ value, isIndexed: tests[at] !== undefined }));
    this.tests = tests.filter((test) => test !== undefined);
    this.isCovered = !tests.includes(undefined);
  }

  get usesColumns(): boolean {
    return this.findsNodes || this.byDocument() !== undefined;
  }

  get hints(): readonly WantedIndex[] {
    return this.translator.hints;
  }

  /** The whole path, with or without columns. */
  nodes(): Expr {
    if (this.findsNodes) return joinChain({ start: this.search(), links: this.anchor.rest });
    return joinChain({ start: this.byDocument() ?? { ...this.scan, hints: this.hints }, links: this.links });
  }

  count(): Expr | undefined {
    return this.findsNodes && this.anchor.rest.length === 0
      ? { ...this.search(), gives: "count" }
      : undefined;
  }

  /** The path's values, without most of the repeats. */
  values(): Expr | undefined {
    const each = this.rest();
    const comparand = comparandOf(each, this.subject);
    const isOwn = comparand?.path.steps.length === 0 && !comparand.cast;
    const field = isOwn && this.isCovered ? this.fields.value(comparand.path) : undefined;
    if (!field) return undefined;
    if (field.indexes.length === 0) return void this.translator.hint(field, "xs:string");
    return { ...this.search([...this.tests, { kind: "present", field }]), gives: "values", each };
  }

  /** Only the least or the greatest value matters, of the path or of `mapped` for each of its items. */
  keepExtreme(descending: boolean, one: Expr, mapped?: Expr): void {
    const left = this.rest();
    const key = comparandOf(
      mapped ? { kind: "simple-map", left, right: mapped, location: left.location } : left,
      this.subject,
    );
    if (!key || key.isNeverEmpty) return;
    this.rank(
      key,
      { cast: key.cast ?? "xs:double", collation: this.context.collation, descending, needsEveryKey: false },
      one,
    );
  }

  /** Only the nodes that sort within the limit matter. */
  keepFirst(
    variable: Variable,
    { value, descending, emptyGreatest, collation }: OrderKey,
    limit: Expr,
  ): void {
    const key = this.anchor.rest.length === 0 ? comparandOf(value, { ...this.subject, variable }) : undefined;
    if (key)
      this.rank(
        key,
        { cast: key.cast ?? "xs:string", collation, descending, needsEveryKey: descending === emptyGreatest },
        limit,
      );
  }

  private rank(
    key: Comparand,
    order: Omit<Ranking, "field" | "limit"> & { cast: AtomicType },
    limit: Expr,
  ): void {
    const all =
      this.isCovered && this.operands.allows(limit, false) ? this.fields.value(key.path) : undefined;
    if (!all) return;
    const test = { ...order, kind: "comparison", operator: "le", isGeneral: true } as const;
    const index = all.indexes.find((each) =>
      fitOf(test, each, isNumberType(order.cast) ? "xs:double" : order.cast, false),
    );
    if (!index) return this.translator.hint(all, order.cast);
    const field = { ...all, indexes: [index] };
    const needsEveryKey = order.needsEveryKey && !this.tests.some((other) => isSameField(other.field, field));
    this.ranking = { ...order, field, needsEveryKey, limit: this.operands.push(limit) };
  }

  /** That a node has some value rules out too little to be worth a search. */
  private get findsNodes(): boolean {
    return this.ranking !== undefined || this.tests.some(({ kind }) => kind !== "present");
  }

  /** What follows the anchor, from the context item. */
  private rest(): Expr {
    return joinChain({
      start: { kind: "context-item", location: this.scan.location },
      links: this.anchor.rest,
    });
  }

  private search(tests = this.tests): Search {
    const { conditions, hints, ranking } = this;
    const selection = { pattern: this.anchor.pattern, tests, ranking };
    return {
      ...this.scan,
      kind: "database-nodes",
      operands: this.operands.exprs,
      selection,
      conditions,
      hints,
      gives: "nodes",
    };
  }

  /** Where the nodes cannot be picked out, the documents that have none can still be left out. */
  private byDocument(): Search | undefined {
    const operands = new Operands(this.scan.operands);
    const conditions = requirementsOf(this.links).flatMap(({ steps, predicate }) =>
      conjunctsOf(predicate).map((value) => ({ value, subject: { ...this.subject, path: { steps } } })),
    );
    const translator = new ConditionTranslator(
      new Fields(this.context.indexes, []),
      operands,
      this.context.collation,
    );
    const tests = translator
      .translate(conditions)
      .flatMap((test) => (test && test.kind !== "present" ? test : []));
    if (tests.length === 0) return undefined;
    return { ...this.search(), operands: operands.exprs, selection: { pattern: [], tests }, conditions: [] };
  }
}

function isSameField(a: Field, b: Field): boolean {
  return a.indexes.includes(b.indexes[0]) && isDeepStrictEqual(a.steps, b.steps);
}
