import { requireCollation } from "../../model/collation.ts";
import { RootCollation } from "../../model/collations/root.ts";
import type { Location } from "../../model/errors.ts";
import type { Expr, ExprOf, Variable } from "../syntax/tree.ts";
import { chainOf, type Link, indexablePart } from "./chains.ts";
import type { Operands } from "./operands.ts";
import { DOCUMENT_PLACE, isSingle, nameOf, type Place, placeAfter } from "./places.ts";
import { allOf, conjunctsOf, type QueryTemplate } from "./query-template.ts";

/** The node that a condition is about: the context item, or else a variable's value. */
interface Subject {
  readonly place: Place;
  readonly variable?: Variable;
}

/** Whether a path selects anything in a document, and where it ends. */
interface Selection {
  readonly query: QueryTemplate;
  readonly place: Place;
}

/** What else must hold of the nodes at the end of a path. */
type Ending = (place: Place) => QueryTemplate;

/**
 * Turns paths and conditions into queries. The indexes know documents, not nodes, so the query for a
 * condition is true only where it holds for every node at the subject's place, and false only where it
 * holds for none. That keeps `and`, `or` and `not` sound.
 */
export class Translator {
  private readonly operands: Operands;
  private readonly comparesLikeIndex: boolean;

  constructor(operands: Operands, collationUri: string) {
    const collation = requireCollation(collationUri);
    this.operands = operands;
    this.comparesLikeIndex = collation.equalsIsIdentity || collation instanceof RootCollation;
  }

  /** Follows the links from a place, as far as they stay in the document. */
  selection(from: Place, links: readonly Link[], ending?: Ending): Selection {
    const parts: QueryTemplate[] = [];
    const conditions: QueryTemplate[] = [];
    let place = from;
    // A path term covers all of its prefixes, so only the longest is asked for.
    const leavePath = (): void => {
      if (place !== from && place.path) parts.push({ kind: "path", steps: place.path });
    };
    const { followed, rest } = indexablePart(links);
    for (const link of followed) {
      if (link.kind === "filter") conditions.push(this.condition(link.predicate, { place }));
      if (link.kind === "filter" || link.right.kind !== "step") continue;
      const next = placeAfter(place, link.right);
      if (!next.path) {
        leavePath();
        parts.push(offPath(place, link.right));
      }
      place = next;
      conditions.push(
        ...link.right.predicates.map((predicate) => this.condition(predicate, { place: next })),
      );
    }
    leavePath();
    if (rest) return { query: allOf(...parts, ...conditions, unknown(rest.location)), place: {} };
    return { query: allOf(...parts, ...conditions, ending?.(place) ?? allOf()), place };
  }

  /** The effective boolean value of the expression, or its truth as a predicate. */
  condition(expr: Expr, subject: Subject): QueryTemplate {
    switch (expr.kind) {
      case "and":
        return {
          kind: "and",
          queries: expr.operands.flatMap((operand) => conjunctsOf(this.condition(operand, subject))),
        };
      case "or":
        return { kind: "or", queries: expr.operands.map((operand) => this.condition(operand, subject)) };
      case "builtin-call":
        return this.call(expr, subject);
      case "general-comparison":
      case "value-comparison":
        return (
          this.comparand(expr, expr.left, expr.right, subject) ??
          this.comparand(expr, expr.right, expr.left, subject) ??
          unknown(expr.location)
        );
      default:
        return this.exists(expr, subject) ?? unknown(expr.location);
    }
  }

  private call({ builtin, args, location }: ExprOf<"builtin-call">, subject: Subject): QueryTemplate {
    switch (builtin.label) {
      case "fn:boolean":
        return this.condition(args[0], subject);
      case "fn:not":
        return { kind: "not", query: this.condition(args[0], subject) };
      case "fn:exists":
        return this.exists(args[0], subject) ?? unknown(location);
      case "fn:empty":
        return { kind: "not", query: this.exists(args[0], subject) ?? unknown(location) };
      default:
        return unknown(location);
    }
  }

  /** A comparison needs the path on one side to select something, and `=` needs the value too. */
  private comparand(
    comparison: ExprOf<"general-comparison" | "value-comparison">,
    path: Expr,
    other: Expr,
    subject: Subject,
  ): QueryTemplate | undefined {
    const usesValues = comparison.operator === "eq" && this.comparesLikeIndex;
    return this.exists(path, subject, ({ name, isText }) => {
      const operand =
        usesValues && name ? this.operands.addText(other, subject.variable === undefined) : undefined;
      if (!name || operand === undefined) return unknown(comparison.location);
      const castsUntyped = comparison.kind === "general-comparison" && !name.attribute && !isText;
      return { kind: "value", step: name, operand, castsUntyped };
    });
  }

  /** Whether a path from the subject selects anything. Undefined if the expression is no such path. */
  private exists(expr: Expr, subject: Subject, ending?: Ending): QueryTemplate | undefined {
    const { location } = expr;
    if (expr.kind === "node-set" && expr.operator === "union") {
      const queries = [expr.left, expr.right].map(
        (side) => this.exists(side, subject, ending) ?? unknown(side.location),
      );
      return { kind: "or", queries };
    }
    const { start, links } = chainOf(expr);
    const from = startingPlace(start, subject);
    if (!from) return undefined;
    const first: Link[] =
      start.kind === "step"
        ? [{ kind: "path", left: { kind: "context-item", location }, right: start, location }]
        : [];
    // What a document has under one of several such nodes says nothing about the others.
    return allOf(this.selection(from, [...first, ...links], ending).query, isSingle(from, location));
  }
}

function startingPlace(start: Expr, { place, variable }: Subject): Place | undefined {
  if (variable) return start.kind === "variable" && start.variable === variable ? place : undefined;
  if (start.kind === "root") return DOCUMENT_PLACE;
  return start.kind === "step" || start.kind === "context-item" ? place : undefined;
}

/** A step that no rooted path describes. Its name must occur, which settles only a leading `//name`. */
function offPath(from: Place, step: ExprOf<"step">): QueryTemplate {
  const name = nameOf(step);
  if (!name) return unknown(step.location);
  const isExact = from.path?.length === 0 && step.axis === "descendant";
  return allOf({ kind: "name", step: name }, isExact ? allOf() : unknown(step.location));
}

function unknown(location: Location): QueryTemplate {
  return { kind: "unknown", location };
}
