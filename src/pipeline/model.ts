// What the compiler, the steps and their callers share.
import type { SerializationParameters } from "../formats/serialize/parameters.ts";
import type { ImportOutcome, ImportPolicy } from "../database/import.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Metadata } from "../database/metadata.ts";
import type { Send } from "../http/messages.ts";
import type { QName } from "../model/atomic/qname.ts";
import type { Sequence } from "../model/item.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { DynamicContext } from "../xquery/context.ts";
import type { Namespaces } from "./names.ts";
import type { Expressions } from "./xpath.ts";

/** The documents on each port, by its name. */
export type Ports = ReadonlyMap<string, readonly XNode[]>;

/** The value of an option or a variable, with what is needed to read it as a name, a URI or an expression. */
export interface Value {
  readonly text: string;
  readonly namespaces: Namespaces;
  readonly baseUri: string | undefined;
  /** The expression that gave it. */
  readonly select?: string;
}

/** By Clark name. An option that was given no value is absent. */
export type Values = ReadonlyMap<string, Value>;

export interface PortDeclaration {
  readonly name: string;
  readonly isPrimary: boolean;
  readonly isSequence: boolean;
  readonly isParameters?: boolean;
  /** An input whose declaration says what it reads when nothing is connected to it. */
  readonly hasDefault?: boolean;
}

export interface OptionDeclaration {
  readonly name: QName;
  readonly isRequired: boolean;
}

interface Signature {
  readonly inputs: readonly PortDeclaration[];
  readonly outputs: readonly PortDeclaration[];
  readonly options: readonly OptionDeclaration[];
}

export interface StepType extends Signature {
  /** False for a step that is only declared. */
  readonly isAvailable: boolean;
  run(inputs: Ports, options: Values, caller: Caller): Promise<Ports>;
}

/** The state of one run of a pipeline. Each call of a declared step has its own. */
export interface Frame {
  readonly environment: Environment;
  readonly depth: number;
  /** Steps run one at a time, so each turn of a loop can reuse the entries of the one before. */
  readonly documents: Map<object, readonly XNode[]>;
  readonly values: Map<object, Value | undefined>;
  iteration: { readonly position: number; readonly size: number };
}

/** Where a step is called from. */
export interface Caller {
  readonly frame: Frame;
  readonly expressions: Expressions;
}

export interface Insertion {
  readonly uri: string;
  readonly document: XNode;
  readonly metadata: Metadata;
  /** Absent for the database that the pipeline runs on. */
  readonly database: string | undefined;
}

export interface DatabaseQuery {
  readonly module: { readonly code: string } | { readonly path: string };
  readonly variables: ReadonlyMap<string, Sequence>;
  readonly database: string | undefined;
}

/** A server cannot be reached, or lets nothing be done. That is no fault of the input, so it fails the whole request. */
export class ServerFault extends CoppiceError {}

/** What a pipeline can ask of the process that runs it. */
export interface Environment {
  readonly context: DynamicContext;
  readonly send: Send;
  readonly policy: ImportPolicy;
  /** Adds an insertion to the run's counts. Returns false if it was refused. */
  count(outcome: ImportOutcome): boolean;
  /** Returns false if the URI holds different content that must not be replaced. */
  insert(insertion: Insertion): boolean;
  /** Runs a transaction of its own, which sees the insertions before it. */
  query(query: DatabaseQuery): Sequence;
}

/** A compiled pipeline, which can be run any number of times. */
export interface Pipeline extends Signature {
  serializationOf(port: string): SerializationParameters;
  run(inputs: Ports, options: Values, environment: Environment): Promise<Ports>;
}

export function newFrame(environment: Environment, depth: number): Frame {
  return { environment, depth, documents: new Map(), values: new Map(), iteration: { position: 1, size: 1 } };
}

export function primaryOf(
  ports: readonly PortDeclaration[],
  isParameters: boolean = false,
): PortDeclaration | undefined {
  return ports.find((port) => port.isPrimary && (port.isParameters ?? false) === isParameters);
}
