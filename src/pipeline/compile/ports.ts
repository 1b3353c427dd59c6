import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { PortDeclaration } from "../model.ts";
import type { Element } from "./element.ts";

export interface DeclaredPort extends PortDeclaration {
  /** Absent for the ports that p:pipeline implies. */
  readonly element?: Element;
}

const IMPLIED: Record<string, readonly DeclaredPort[]> = {
  input: [
    { name: "source", isPrimary: true, isSequence: false, isParameters: false },
    { name: "parameters", isPrimary: true, isSequence: true, isParameters: true },
  ],
  output: [{ name: "result", isPrimary: true, isSequence: false, isParameters: false }],
};

export function declaredPorts(container: Element, kind: "input" | "output"): DeclaredPort[] {
  const implied = container.kind === "pipeline" ? IMPLIED[kind] : [];
  const ports = [...implied, ...container.all(kind).map(readDeclaration)];
  checkDistinctPorts(container, ports);
  return ports.map((port) => {
    const peers = ports.filter(({ isParameters }) => isParameters === port.isParameters);
    if (peers.filter(({ isPrimary }) => isPrimary).length > 1) {
      container.fail(kind === "input" ? "XS0030" : "XS0014", `Only one ${kind} can be primary`);
    }
    return peers.length === 1 && port.element?.flag("primary") !== false
      ? { ...port, isPrimary: true }
      : port;
  });
}

function readDeclaration(element: Element): DeclaredPort {
  const kind = element.attribute("kind") ?? "document";
  const isParameters = kind === "parameter";
  if (!isParameters && kind !== "document")
    element.fail("XS0033", 'The kind of a port is "document" or "parameter"');
  const isSequence = element.flag("sequence") ?? isParameters;
  const hasDefault = element.children.length > 0;
  if (isParameters && !isSequence) element.fail("XS0040", "A parameter port always takes a sequence");
  if (isParameters && hasDefault) element.fail("XS0035", "A parameter port cannot have a default connection");
  const isPrimary = element.flag("primary") ?? false;
  return { element, name: element.required("port"), isPrimary, isSequence, isParameters, hasDefault };
}

export function checkDistinctPorts(container: Element, ports: readonly PortDeclaration[]): void {
  const repeated = ports.find(({ name }, index) => ports.findIndex((port) => port.name === name) < index);
  if (repeated) container.fail("XS0011", `There are two ports named "${repeated.name}"`);
}

export function checkCount(
  port: PortDeclaration,
  documents: readonly XNode[],
  code: "XD0006" | "XD0007",
): readonly XNode[] {
  if (port.isSequence || documents.length === 1) return documents;
  throw new CoppiceError(code, `The port "${port.name}" must have one document, not ${documents.length}`);
}
