// The expression tree. The parser, analysis, the planner and the optimizer all work on this one form.
import type { WantedIndex } from "../../database/config/find-index.ts";
import type { QName } from "../../model/atomic/qname.ts";
import type { AtomicType, ListType } from "../../model/atomic/types.ts";
import type { Location } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import type { RowAxis } from "../../model/nodes/axes.ts";
import type { NodeType, SequenceType } from "../../model/sequence-type.ts";
import type { BuiltinEntry } from "../function-table.ts";
import type { Selection } from "../planner/columns/tests.ts";
import type { QueryTemplate } from "../planner/query-template.ts";
import type { Annotation, FunctionDeclaration } from "./declarations.ts";
import type { Namespaces, StaticContext } from "./static-context.ts";

export type Expr = Form & { readonly location: Location };
export type ExprOf<Kind extends Form["kind"]> = Extract<Expr, { readonly kind: Kind }>;
export type Form = BasicForm | OperatorForm | PathForm | ControlForm | FunctionForm | ConstructorForm;

/** One binding of a name. References point at this object, so compare variables by identity. */
export interface Variable {
  readonly name: QName;
  readonly type?: SequenceType;
  readonly location: Location;
  /** Declared in a prolog, or by the caller. */
  readonly global: boolean;
  /** Some xdmp:set changes it. Analysis sets this. */
  assigned: boolean;
}

type BasicForm =
  | { readonly kind: "literal"; readonly value: Atomic }
  | { readonly kind: "sequence"; readonly items: readonly Expr[] }
  | { readonly kind: "variable"; readonly variable: Variable }
  | { readonly kind: "context-item" }
  /** xdmp:set. */
  | { readonly kind: "assign"; readonly variable: Variable; readonly value: Expr }
  /** A name as the parser found it. Analysis replaces every one. */
  | {
      readonly kind: "unresolved";
      readonly name: QName;
      readonly use: NameUse;
      readonly context: StaticContext;
    };

export type NameUse =
  | { readonly as: "variable" }
  | { readonly as: "reference"; readonly arity: number }
  | { readonly as: "call"; readonly args: readonly (Expr | undefined)[] };

export type ArithmeticOperator = "+" | "-" | "*" | "div" | "idiv" | "mod";
export type Comparator = "eq" | "ne" | "lt" | "le" | "gt" | "ge";

interface Binary<Kind extends string, Operator extends string> {
  readonly kind: Kind;
  readonly operator: Operator;
  readonly left: Expr;
  readonly right: Expr;
}

interface Cast<Kind extends string> {
  readonly kind: Kind;
  readonly operand: Expr;
  readonly type: AtomicType | ListType;
  readonly allowsEmpty: boolean;
  readonly context: StaticContext;
}

type OperatorForm =
  | { readonly kind: "and"; readonly operands: readonly Expr[] }
  | { readonly kind: "or"; readonly operands: readonly Expr[] }
  /** The `||` operator. */
  | { readonly kind: "concat"; readonly operands: readonly Expr[] }
  | Binary<"arithmetic", ArithmeticOperator>
  | Binary<"value-comparison", Comparator>
  /** `=` is "eq", `<` is "lt", and so on. */
  | Binary<"general-comparison", Comparator>
  | Binary<"node-comparison", "is" | "<<" | ">>">
  | Binary<"node-set", "union" | "intersect" | "except">
  | { readonly kind: "unary"; readonly operator: "+" | "-"; readonly operand: Expr }
  | { readonly kind: "range"; readonly from: Expr; readonly to: Expr }
  | { readonly kind: "instance-of"; readonly operand: Expr; readonly type: SequenceType }
  | { readonly kind: "treat"; readonly operand: Expr; readonly type: SequenceType }
  /** Also a call of a constructor function, such as xs:date(...). */
  | Cast<"cast">
  | Cast<"castable">
  /** `base?key`. The key is absent for `?*`. In the unary form the base is the context item. */
  | { readonly kind: "lookup"; readonly base: Expr; readonly key?: Expr };

export type Axis = RowAxis | "namespace" | "property";

/** A name test matches any namespace or local name where that part is absent. */
export type NodeTest =
  { readonly kind: "name"; readonly namespace?: string; readonly local?: string } | NodeType;

type PathForm =
  /** A leading `/`: the document node above the context item. */
  | { readonly kind: "root" }
  /** `left/right`. `a//b` is `a/descendant-or-self::node()/b`, or `a/descendant::b` where that is the same. */
  | { readonly kind: "path"; readonly left: Expr; readonly right: Expr }
  | {
      readonly kind: "step";
      readonly axis: Axis;
      readonly test: NodeTest;
      readonly predicates: readonly Expr[];
    }
  | { readonly kind: "filter"; readonly base: Expr; readonly predicate: Expr }
  /** Only ever a whole predicate: 1.0-ml's `[from to to]`, true when the context position is in the range. */
  | { readonly kind: "position-range"; readonly from: Expr; readonly to: Expr }
  | { readonly kind: "simple-map"; readonly left: Expr; readonly right: Expr }
  /** The document nodes of `Documents.search`, in document order and without duplicates. */
  | ({ readonly kind: "database-scan" } & DatabaseSearch)
  /** A `SearchPath`, for cts:search and its kin. `each` gives the nodes that it selects from a document. */
  | ({ readonly kind: "search-path"; readonly each: Expr } & DatabaseSearch)
  /** An xs:integer: `partition`'s `sure`, plus the sum of `each`, an xs:integer, over the unsure documents. */
  | ({ readonly kind: "database-count"; readonly each: Expr } & DatabaseSearch)
  /** True if `partition` has a sure document, or `each`, an xs:boolean, is true for an unsure one. */
  | ({ readonly kind: "database-exists"; readonly each: Expr } & DatabaseSearch)
  | ({ readonly kind: "database-nodes" } & DatabaseSearch & ColumnSearch);

/** The nodes of `openSelection` that meet the conditions, in document order. */
interface ColumnSearch {
  readonly selection: Selection;
  /** Each has a node as its focus. Those that the selection has a test for run only where it is in doubt. */
  readonly conditions: readonly { readonly value: Expr; readonly isIndexed: boolean }[];
  /** Or else their number, or the atomized values of `each` for them, with some repeats left out. */
  readonly gives: "nodes" | "count" | "values";
  readonly each?: Expr;
}

/**
 * Evaluate the operands, then ask `Documents` for `bindQuery(query, values)`. Where there is an `each`,
 * its context item is the document node, and it uses neither the context position nor the size.
 */
export interface DatabaseSearch {
  readonly query: QueryTemplate;
  /** The indexes that would serve it, and that the database lacks. */
  readonly hints?: readonly WantedIndex[];
  readonly operands: readonly Expr[];
}

type ControlForm =
  | { readonly kind: "if"; readonly condition: Expr; readonly then: Expr; readonly otherwise: Expr }
  | { readonly kind: "flwor"; readonly clauses: readonly Clause[]; readonly result: Expr }
  /** One variable each: several bindings nest. */
  | {
      readonly kind: "quantified";
      readonly quantifier: "some" | "every";
      readonly variable: Variable;
      readonly source: Expr;
      readonly condition: Expr;
    }
  | {
      readonly kind: "switch";
      readonly operand: Expr;
      readonly cases: readonly SwitchCase[];
      readonly otherwise: Expr;
    }
  | {
      readonly kind: "typeswitch";
      readonly operand: Expr;
      readonly cases: readonly TypeCase[];
      /** Its list of types is empty. */
      readonly otherwise: TypeCase;
    }
  | { readonly kind: "try"; readonly body: Expr; readonly catches: readonly CatchClause[] };

export interface SwitchCase {
  readonly values: readonly Expr[];
  readonly result: Expr;
}

export interface TypeCase {
  readonly types: readonly SequenceType[];
  readonly variable?: Variable;
  readonly result: Expr;
}

/** "element" is the error:error of 1.0-ml's `catch ($e)`; the others are $err:code and its siblings. */
export type ErrorPart =
  "element" | "code" | "description" | "value" | "module" | "line-number" | "column-number" | "additional";

export interface CatchClause {
  /** The error names that it catches; an absent part matches anything. */
  readonly names: readonly { readonly namespace?: string; readonly local?: string }[];
  /** After analysis, only those that the result uses. */
  readonly bindings: readonly { readonly part: ErrorPart; readonly variable: Variable }[];
  readonly result: Expr;
}

export type ClauseOf<Kind extends Clause["kind"]> = Extract<Clause, { readonly kind: Kind }>;

export type Clause =
  | {
      readonly kind: "for";
      readonly variable: Variable;
      readonly position?: Variable;
      readonly allowingEmpty: boolean;
      readonly source: Expr;
    }
  | { readonly kind: "let"; readonly variable: Variable; readonly value: Expr }
  | { readonly kind: "where"; readonly condition: Expr }
  | { readonly kind: "count"; readonly variable: Variable }
  /** The optimizer gives a `limit`, an xs:integer bound outside the FLWOR, if later tuples are never used. */
  | { readonly kind: "order-by"; readonly keys: readonly OrderKey[]; readonly limit?: Expr }
  /** `group by $k := e` arrives as a `let` of `data(e)` before this clause. */
  | {
      readonly kind: "group-by";
      readonly keys: readonly GroupKey[];
      readonly regrouped: readonly Regrouping[];
    }
  | {
      readonly kind: "window";
      readonly sliding: boolean;
      readonly variable: Variable;
      readonly source: Expr;
      readonly start: WindowCondition;
      readonly end?: WindowCondition;
      readonly onlyEnd: boolean;
    };

export interface OrderKey {
  readonly value: Expr;
  readonly descending: boolean;
  readonly emptyGreatest: boolean;
  /** An absolute URI, with the module's default filled in. */
  readonly collation: string;
}

/** After grouping, `variable` holds the atomized key. */
export interface GroupKey {
  readonly value: Expr;
  readonly variable: Variable;
  readonly collation: string;
}

/** After grouping, `variable` holds `value` concatenated over the group's tuples. Unused ones are left out. */
export interface Regrouping {
  readonly value: Expr;
  /** The optimizer found that only the number of items matters, so `variable` holds that. */
  readonly isCounted?: boolean;
  readonly variable: Variable;
}

export interface WindowCondition {
  readonly current?: Variable;
  readonly position?: Variable;
  readonly previous?: Variable;
  readonly next?: Variable;
  readonly when: Expr;
}

export type FunctionTarget =
  | { readonly kind: "builtin"; readonly builtin: BuiltinEntry }
  | { readonly kind: "declared"; readonly declaration: FunctionDeclaration }
  | { readonly kind: "constructor"; readonly type: AtomicType | ListType };

/** `=>` arrives as the call that it stands for. `context.functionMapping` says whether a call maps. */
type FunctionForm =
  | {
      readonly kind: "builtin-call";
      readonly builtin: BuiltinEntry;
      readonly args: readonly Expr[];
      readonly context: StaticContext;
    }
  | {
      readonly kind: "declared-call";
      readonly declaration: FunctionDeclaration;
      readonly args: readonly Expr[];
      readonly context: StaticContext;
    }
  | { readonly kind: "dynamic-call"; readonly callee: Expr; readonly args: readonly Expr[] }
  /** An absent argument is a `?`. A named callee arrives as a function reference. */
  | {
      readonly kind: "partial-application";
      readonly callee: Expr;
      readonly args: readonly (Expr | undefined)[];
    }
  | {
      readonly kind: "function-reference";
      readonly name: QName;
      readonly arity: number;
      readonly target: FunctionTarget;
      readonly context: StaticContext;
    }
  | {
      readonly kind: "inline-function";
      readonly annotations: readonly Annotation[];
      readonly parameters: readonly Variable[];
      readonly returnType?: SequenceType;
      readonly body: Expr;
    };

/** A constructor's name is written out, or computed by an expression. */
export type NodeName<Fixed> =
  | { readonly fixed: Fixed; readonly computed?: undefined }
  | { readonly fixed?: undefined; readonly computed: Expr };

export interface Entry {
  readonly key: Expr;
  readonly value: Expr;
}

/** Direct constructors arrive in the computed form, with boundary space and references dealt with. */
type ConstructorForm =
  | { readonly kind: "document"; readonly content: Expr }
  | {
      readonly kind: "element";
      readonly name: NodeName<QName>;
      /** What the xmlns attributes of this and of enclosing direct constructors declare. "" undeclares. */
      readonly namespaces: Namespaces;
      /** Written directly inside another direct constructor, so that copy-namespaces does not apply to it. */
      readonly isNested?: boolean;
      /** Attributes first, and literal text as text constructors. Atomic values join only within one part. */
      readonly content: readonly Expr[];
      readonly context: StaticContext;
    }
  /** Each part is atomized and joined with spaces; then the parts are concatenated. */
  | {
      readonly kind: "attribute";
      readonly name: NodeName<QName>;
      readonly parts: readonly Expr[];
      readonly context: StaticContext;
    }
  | { readonly kind: "text"; readonly content: Expr }
  | { readonly kind: "comment"; readonly content: Expr }
  | { readonly kind: "processing-instruction"; readonly name: NodeName<string>; readonly content: Expr }
  | { readonly kind: "namespace"; readonly name: NodeName<string>; readonly content: Expr }
  /** A string constructor. Its parts combine like an attribute's. */
  | { readonly kind: "string-template"; readonly parts: readonly Expr[] }
  | { readonly kind: "map"; readonly entries: readonly Entry[] }
  | { readonly kind: "square-array"; readonly members: readonly Expr[] }
  | { readonly kind: "curly-array"; readonly content: Expr }
  | { readonly kind: "object-node"; readonly entries: readonly Entry[] }
  /** 1.0-ml's constructors that take one expression. That of null-node is the empty sequence. */
  | { readonly kind: "value-node"; readonly node: ValueNodeKind; readonly content: Expr };

export type ValueNodeKind = "array-node" | "number-node" | "boolean-node" | "null-node" | "binary";
