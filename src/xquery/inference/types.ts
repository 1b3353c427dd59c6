import { type AtomicType, isListType, typeOf } from "../../model/atomic/types.ts";
import * as kinds from "../../model/nodes/kinds.ts";
import {
  ANY_ITEM,
  ANY_SEQUENCE,
  atomicType,
  EMPTY_SEQUENCE,
  type ItemType,
  type SequenceType,
} from "../../model/sequence-type.ts";
import { isItemSubtype } from "../../model/types/subtype.ts";
import type { FunctionDeclaration, Module } from "../syntax/declarations.ts";
import { children } from "../syntax/traverse.ts";
import type { Clause, Expr, ExprOf, Variable, WindowCondition } from "../syntax/tree.ts";
import {
  anchorType,
  arithmeticType,
  builtinType,
  castResultType,
  mapsOver,
  stepType,
} from "./operator-types.ts";
import {
  ANY_ATOMIC,
  ANY_NODE,
  atomizedType,
  BOOLEAN_TYPE,
  either,
  followedBy,
  INTEGER_TYPE,
  many,
  mayBeEmpty,
  mayBeMany,
  mayBeNumeric,
  narrowed,
  nodeOfKind,
  one,
  optional,
  orEmpty,
  repeated,
  STRING_TYPE,
} from "./static-type.ts";
import { CONTEXT_ITEM, CONTEXT_POSITION, usesFocus } from "./dependencies.ts";
import { hasEffect, PINNED } from "./effects.ts";

const ONE_OR_MORE: SequenceType = { item: ANY_ITEM, occurrence: "+" };
const oneNode = (kind: number): SequenceType => one(nodeOfKind(kind));

/** The kinds of expression whose type does not depend on their parts. */
const FIXED_TYPES: Partial<Record<Expr["kind"], SequenceType>> = {
  assign: EMPTY_SEQUENCE,
  and: BOOLEAN_TYPE,
  or: BOOLEAN_TYPE,
  "general-comparison": BOOLEAN_TYPE,
  "node-comparison": optional(BOOLEAN_TYPE.item),
  "instance-of": BOOLEAN_TYPE,
  castable: BOOLEAN_TYPE,
  "position-range": BOOLEAN_TYPE,
  concat: STRING_TYPE,
  "string-template": STRING_TYPE,
  range: many(INTEGER_TYPE.item),
  root: oneNode(kinds.DOCUMENT),
  "database-scan": many(nodeOfKind(kinds.DOCUMENT)),
  "partial-application": one({ kind: "function" }),
  "function-reference": one({ kind: "function" }),
  document: oneNode(kinds.DOCUMENT),
  element: oneNode(kinds.ELEMENT),
  attribute: oneNode(kinds.ATTRIBUTE),
  text: optional(nodeOfKind(kinds.TEXT)),
  comment: oneNode(kinds.COMMENT),
  "processing-instruction": oneNode(kinds.PROCESSING_INSTRUCTION),
  namespace: oneNode(kinds.NAMESPACE),
  "object-node": oneNode(kinds.OBJECT),
  "value-node": one(ANY_NODE),
  map: one({ kind: "map" }),
  "square-array": one({ kind: "array" }),
  "curly-array": one({ kind: "array" }),
};

/** Infers the types of one statement's expressions and variables. No expression may occur twice in its tree. */
export class Types {
  private readonly expressions = new Map<Expr, SequenceType>();
  private readonly variables = new Map<Variable, SequenceType>();
  private readonly results = new Map<FunctionDeclaration, SequenceType>();
  /** The expression that a `let` or a prolog gives a variable for good. */
  readonly definitions = new Map<Variable, Expr>();

  constructor(modules: readonly Module[]) {
    for (const { variable, value, external } of modules.flatMap((module) => module.variables)) {
      if (value && !external && !variable.assigned) this.definitions.set(variable, value);
    }
  }

  /** Ask for an outermost expression before its parts, or they are inferred without their surroundings. */
  of(expr: Expr, focus: ItemType = ANY_ITEM): SequenceType {
    let type = this.expressions.get(expr);
    if (type === undefined) this.expressions.set(expr, (type = this.infer(expr, focus)));
    return type;
  }

  ofVariable(variable: Variable): SequenceType {
    const known = this.variables.get(variable);
    if (known) return known;
    // A variable that depends on itself sees only its declared type.
    this.variables.set(variable, variable.type ?? ANY_SEQUENCE);
    const definition = this.definitions.get(variable);
    if (definition) this.bind(variable, this.of(definition));
    return this.ofVariable(variable);
  }

  ofResult(declaration: FunctionDeclaration): SequenceType {
    const known = declaration.returnType ?? this.results.get(declaration);
    if (known) return known;
    this.results.set(declaration, ANY_SEQUENCE);
    this.results.set(declaration, this.of(declaration.body));
    return this.ofResult(declaration);
  }

  /** For each argument, whether function mapping applies to it. */
  mappedArguments(call: ExprOf<"builtin-call" | "declared-call">): boolean[] {
    return call.args.map((arg, index) => {
      const parameter =
        call.kind === "builtin-call"
          ? call.builtin.parameter(index)
          : call.declaration.parameters[index].type;
      return call.context.functionMapping && mapsOver(parameter, this.of(arg));
    });
  }

  private bind(variable: Variable, type: SequenceType): void {
    const declared = variable.type ?? ANY_SEQUENCE;
    const isUnconverted = !variable.assigned && isItemSubtype(type.item, declared.item);
    this.variables.set(variable, isUnconverted ? narrowed(type, declared) : declared);
  }

  private infer(expr: Expr, focus: ItemType): SequenceType {
    const of = (child: Expr): SequenceType => this.of(child, focus);
    switch (expr.kind) {
      case "literal":
        return atomicType(typeOf(expr.value) as AtomicType);
      case "sequence":
        return expr.items.map(of).reduce(followedBy, EMPTY_SEQUENCE);
      case "variable":
        return this.ofVariable(expr.variable);
      case "context-item":
        return one(focus);
      case "arithmetic":
        return combined([of(expr.left), of(expr.right)], (a, b) => arithmeticType(expr.operator, a, b));
      case "unary":
        return combined([of(expr.operand)], (operand) => arithmeticType("+", operand, operand));
      case "value-comparison":
        return combined([of(expr.left), of(expr.right)], () => BOOLEAN_TYPE.item);
      case "node-set":
        return many(narrowed(either(of(expr.left), of(expr.right)), many(ANY_NODE)).item);
      case "treat":
        return narrowed(of(expr.operand), expr.type);
      case "cast": {
        const isOptional = mayBeEmpty(atomizedType(of(expr.operand))) && expr.allowsEmpty;
        return isListType(expr.type)
          ? castResultType(expr.type)
          : atomicType(expr.type, isOptional ? "?" : "");
      }
      case "path":
      case "simple-map":
        return repeated(this.of(expr.right, of(expr.left).item), of(expr.left));
      case "step":
        return expr.predicates.reduce(
          (base, predicate) => this.filtered(base, predicate),
          stepType(expr, focus),
        );
      case "filter":
        return this.filtered(of(expr.base), expr.predicate);
      case "search-path":
      case "database-count":
      case "database-exists":
        expr.operands.forEach(of);
        this.of(expr.each, nodeOfKind(kinds.DOCUMENT));
        if (expr.kind === "search-path") return one({ kind: "marklogic", name: "cts:path" });
        return expr.kind === "database-count" ? INTEGER_TYPE : BOOLEAN_TYPE;
      case "database-nodes": {
        const node = anchorType(expr.selection.pattern);
        for (const child of children(expr)) this.of(child, expr.operands.includes(child) ? focus : node);
        return { nodes: many(node), count: INTEGER_TYPE, values: many(ANY_ATOMIC) }[expr.gives];
      }
      case "builtin-call":
      case "declared-call":
        return this.call(expr, expr.args.map(of));
      case "inline-function":
        this.of(expr.body);
        return one({ kind: "function" });
      default:
        return this.inferControl(expr, of);
    }
  }

  private inferControl(expr: Expr, of: (child: Expr) => SequenceType): SequenceType {
    const eitherOf = (branches: readonly Expr[]): SequenceType => branches.map(of).reduce(either);
    switch (expr.kind) {
      case "if":
        of(expr.condition);
        return eitherOf([expr.then, expr.otherwise]);
      case "switch":
        children(expr).forEach(of);
        return eitherOf([...expr.cases.map(({ result }) => result), expr.otherwise]);
      case "typeswitch": {
        const operand = of(expr.operand);
        const branches = [...expr.cases, expr.otherwise];
        for (const { variable, types } of branches) {
          if (variable)
            this.bind(variable, types.length > 0 ? narrowed(operand, types.reduce(either)) : operand);
        }
        return eitherOf(branches.map(({ result }) => result));
      }
      case "try":
        return eitherOf([expr.body, ...expr.catches.map(({ result }) => result)]);
      case "quantified":
        this.bind(expr.variable, one(of(expr.source).item));
        of(expr.condition);
        return BOOLEAN_TYPE;
      case "flwor": {
        const tuples = expr.clauses.reduce((count, clause) => this.clause(clause, count, of), one(ANY_ITEM));
        return repeated(of(expr.result), tuples);
      }
      default:
        children(expr).forEach(of);
        return FIXED_TYPES[expr.kind] ?? ANY_SEQUENCE;
    }
  }

  /** Binds the clause's variables. `tuples`, and the result, say by their occurrence how many tuples there are. */
  private clause(clause: Clause, tuples: SequenceType, of: (child: Expr) => SequenceType): SequenceType {
    switch (clause.kind) {
      case "for": {
        const source = of(clause.source);
        this.bind(clause.variable, (clause.allowingEmpty ? optional : one)(source.item));
        if (clause.position) this.bind(clause.position, INTEGER_TYPE);
        return repeated(tuples, source);
      }
      case "let":
        this.bind(clause.variable, of(clause.value));
        if (!clause.variable.assigned) this.definitions.set(clause.variable, clause.value);
        return tuples;
      case "where":
        of(clause.condition);
        return orEmpty(tuples);
      case "count":
        this.bind(clause.variable, INTEGER_TYPE);
        return tuples;
      case "order-by":
        for (const { value } of clause.keys) of(value);
        return tuples;
      case "group-by":
        for (const { variable, value } of clause.keys)
          this.bind(
            variable,
            combined([of(value)], (key) => key),
          );
        for (const { variable, value, isCounted } of clause.regrouped) {
          const items = repeated(of(value), ONE_OR_MORE);
          this.bind(variable, isCounted ? INTEGER_TYPE : items);
        }
        return tuples;
      case "window":
        this.bind(clause.variable, { item: of(clause.source).item, occurrence: "+" });
        this.windowCondition(clause.start, of(clause.source).item, of);
        if (clause.end) this.windowCondition(clause.end, of(clause.source).item, of);
        return ANY_SEQUENCE;
    }
  }

  private windowCondition(
    condition: WindowCondition,
    item: ItemType,
    of: (child: Expr) => SequenceType,
  ): void {
    if (condition.current) this.bind(condition.current, one(item));
    if (condition.position) this.bind(condition.position, INTEGER_TYPE);
    if (condition.previous) this.bind(condition.previous, optional(item));
    if (condition.next) this.bind(condition.next, optional(item));
    of(condition.when);
  }

  filtered(base: SequenceType, predicate: Expr): SequenceType {
    const value = this.of(predicate, base.item);
    const { item } = value;
    const isNumber = item.kind === "atomic" && item.name !== "xs:anyAtomicType" && mayBeNumeric(item);
    return isNumber && !mayBeMany(value) && isSameInSequence(predicate) ? optional(base.item) : orEmpty(base);
  }

  private call(call: ExprOf<"builtin-call" | "declared-call">, args: readonly SequenceType[]): SequenceType {
    const result =
      call.kind === "builtin-call" ? builtinType(call.builtin, args) : this.ofResult(call.declaration);
    const mapped = this.mappedArguments(call);
    return args.filter((_, index) => mapped[index]).reduce(repeated, result);
  }
}

/** Whether a predicate can be evaluated once for its whole sequence. */
export function isSameForEachItem(predicate: Expr): boolean {
  return !usesFocus(predicate) && !hasEffect(predicate, PINNED);
}

/** As `isSameForEachItem`, but it may use last(). */
export function isSameInSequence(predicate: Expr): boolean {
  return !usesFocus(predicate, CONTEXT_ITEM | CONTEXT_POSITION) && !hasEffect(predicate, PINNED);
}

/** The type of an operator that atomizes its operands, and gives nothing if one of them is empty. */
function combined(
  operands: readonly SequenceType[],
  combine: (...items: ItemType[]) => ItemType,
): SequenceType {
  const atomized = operands.map(atomizedType);
  return (atomized.some(mayBeEmpty) ? optional : one)(combine(...atomized.map(({ item }) => item)));
}
