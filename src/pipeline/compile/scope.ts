import type { QName } from "../../model/atomic/qname.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Frame, PortDeclaration, StepType } from "../model.ts";
import { Expressions } from "../xpath.ts";
import type { Element } from "./element.ts";

/** A port that can be read. A frame holds its documents under this object. */
export interface Port extends PortDeclaration {
  isRead?: boolean;
}

interface NamedStep {
  readonly element: Element;
  readonly ports: readonly Port[];
}

/** What is visible at a place in a pipeline while it is compiled. */
export interface Scope {
  readonly steps: ReadonlyMap<string, NamedStep>;
  /** The declarations, under which a frame holds the values, by Clark name. */
  readonly variables: ReadonlyMap<string, Element>;
  /** What an input reads if it names nothing. */
  readonly defaultPort: Port | undefined;
  /** The pipeline's primary parameter port. */
  readonly parameterPort: Port | undefined;
  /** Whether an error here may be caught, and so must wait until it happens. */
  readonly mayBeCaught: boolean;
  typeOf(name: QName): StepType | undefined;
  /** Tells the steps around this place that they depend on the port's step. */
  onRead(port: Port): void;
}

export type Source = (frame: Frame) => readonly XNode[] | Promise<readonly XNode[]>;

export type Action = (frame: Frame) => Promise<void>;

export interface CompiledStep {
  readonly outputs: readonly Port[];
  readonly run: Action;
}

export function readPort(port: Port, scope: Scope): Source {
  port.isRead = true;
  scope.onRead(port);
  return (frame) => frame.documents.get(port) ?? [];
}

export function expressionsIn(scope: Scope): Expressions {
  return new Expressions({
    variables: scope.variables,
    isAvailable: (type) => scope.typeOf(type)?.isAvailable ?? false,
  });
}

/** Makes an error name the element. */
export function at<Result>(
  element: Element,
  work: (frame: Frame) => Result | Promise<Result>,
): (frame: Frame) => Promise<Result> {
  return async (frame) => {
    try {
      return await work(frame);
    } catch (error) {
      throw element.located(error);
    }
  };
}
