import type { QName } from "../model/atomic/qname.ts";
import type { SequenceType, Signature } from "../model/sequence-type.ts";
import type { Builtin, Effect } from "./builtin.ts";
import { parseSignature } from "./syntax/signature.ts";
import type { Dialect } from "./syntax/static-context.ts";

/** A built-in with its signature parsed. */
export class BuiltinEntry {
  readonly row: Builtin;
  readonly name: QName;
  /** The name as the signature writes it, such as fn:count. */
  readonly label: string;
  readonly effects: readonly Effect[];
  readonly parameters: readonly SequenceType[];
  readonly parameterNames: readonly string[];
  readonly result: SequenceType;

  constructor(row: Builtin) {
    const { name, parameters, returnType } = parseSignature(row.signature);
    this.row = row;
    this.name = name;
    this.label = labelOf(row);
    this.effects = row.effects;
    this.parameters = parameters.map(({ type }) => type);
    this.parameterNames = parameters.map(({ name }) => name);
    this.result = returnType;
  }

  accepts(arity: number): boolean {
    const { optional = 0, focus, variadic } = this.row;
    const fewest = this.parameters.length - Math.max(optional, focus ? 1 : 0);
    return arity >= fewest && (variadic === true || arity <= this.parameters.length);
  }

  /** Whether a call with this many arguments takes the last one from the context item. */
  defaultsToFocus(arity: number): boolean {
    return this.row.focus !== undefined && arity === this.parameters.length - 1;
  }

  parameter(index: number): SequenceType {
    return this.parameters[Math.min(index, this.parameters.length - 1)];
  }

  /** Names an argument in an error. */
  roleOf(index: number): string {
    return `argument ${index + 1} of ${this.label}`;
  }

  signature(arity: number): Signature {
    return {
      parameters: Array.from({ length: arity }, (_, index) => this.parameter(index)),
      result: this.result,
    };
  }
}

/** Finds built-ins by name. A signature is parsed only when a query mentions its local name. */
export class FunctionTable {
  private readonly rows = new Map<string, Builtin[]>();
  private readonly entries = new Map<string, readonly BuiltinEntry[]>();

  constructor(rows: readonly Builtin[]) {
    for (const row of rows) {
      if (row.javascript === "only") continue;
      const label = labelOf(row);
      const local = label.slice(label.indexOf(":") + 1);
      this.rows.set(local, [...(this.rows.get(local) ?? []), row]);
    }
  }

  find(namespace: string, local: string, arity: number, dialect?: Dialect): BuiltinEntry | undefined {
    const fitting = this.named(namespace, local).filter((entry) => entry.accepts(arity));
    return fitting.find(({ row }) => row.dialect === dialect) ?? fitting.find(({ row }) => !row.dialect);
  }

  has(namespace: string, local: string): boolean {
    return this.named(namespace, local).length > 0;
  }

  /** The functions of this local name, in any namespace. */
  labelsOf(local: string): string[] {
    return (this.rows.get(local) ?? []).map(labelOf);
  }

  localNames(namespace: string): string[] {
    return [...this.rows.keys()].filter((local) => this.has(namespace, local));
  }

  private named(namespace: string, local: string): BuiltinEntry[] {
    const rows = this.rows.get(local);
    if (rows === undefined) return [];
    const entries = this.entries.get(local) ?? rows.map((row) => new BuiltinEntry(row));
    this.entries.set(local, entries);
    return entries.filter((entry) => entry.name.namespace === namespace);
  }
}

export function labelOf({ signature }: Builtin): string {
  return signature.slice(0, signature.indexOf("("));
}
