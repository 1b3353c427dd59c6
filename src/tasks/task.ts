import type { AtomicType } from "../model/atomic/types.ts";
import type { ErrorReport } from "../pool/error-report.ts";
import type { Limits } from "../pool/limits.ts";

export const PRIORITIES = ["higher", "normal"] as const;
export type Priority = (typeof PRIORITIES)[number];

/** One row of a tree. The value of a binary is in base64. */
export type PortableRow = readonly [
  kind: number,
  size: number,
  namespace: string,
  local: string | null,
  prefix: string,
  value: string,
];

/** A copy of an item that JSON can hold. A number is an xs:integer. */
export type PortableItem =
  | string
  | boolean
  | number
  | { readonly type: AtomicType; readonly text: string }
  | { readonly type: "QName"; readonly namespace: string; readonly local: string; readonly prefix: string }
  | { readonly type: "node"; readonly rows: readonly PortableRow[] }
  | { readonly type: "map" | "map:map" | "json:object"; readonly entries: readonly PortableEntry[] }
  | { readonly type: "array" | "json:array"; readonly members: readonly PortableSequence[] };

export type PortableSequence = readonly PortableItem[];
export type PortableEntry = readonly [key: PortableItem, value: PortableSequence];

/** By Clark name. */
export type PortableVariables = readonly (readonly [name: string, value: PortableSequence])[];

/** What a call of xdmp:spawn decides. Paths are absolute. */
export interface Spawn {
  readonly module: string;
  readonly root: string;
  readonly variables: PortableVariables;
  readonly priority: Priority;
}

/** A spawn, with what it inherits from its caller. */
export interface NewTask extends Spawn {
  /** Shared by everything that descends from one request. It starts with the id of that request's session. */
  readonly job: string;
  readonly database: string;
  readonly limits: Limits;
}

export interface Task extends NewTask {
  /** Ids rise in queue order. */
  readonly id: number;
  /** The first statement that has not been committed. */
  readonly statement: number;
  /** How many evaluators have died running it. */
  readonly crashes: number;
}

export interface FailedTask extends Task {
  readonly error: ErrorReport;
}
