// A call of an atomic step or of a declared pipeline.
import type { QName } from "../../model/atomic/qname.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { type Frame, type PortDeclaration, primaryOf, type StepType, type Value } from "../model.ts";
import { STEP_PREFIXES } from "../names.ts";
import { checkParameterName, parameterDocument } from "../parameters.ts";
import { patternToPath } from "../patterns.ts";
import { attributesOf } from "../trees.ts";
import { checked, compileBindings, compileSource, concatenate, selecting } from "./bindings.ts";
import type { Element } from "./element.ts";
import {
  at,
  type CompiledStep,
  expressionsIn,
  type Port,
  readPort,
  type Scope,
  type Source,
} from "./scope.ts";
import { compileValue, soleVariable } from "./values.ts";

type OptionSource = (frame: Frame) => Value | undefined | Promise<Value | undefined>;

export function typeOfCall(element: Element, scope: Scope): StepType {
  const type = scope.typeOf(element.name);
  if (type) return type;
  if (!isLenient(element))
    return element.fail("XS0044", "No step of this type is supported, declared or imported");
  const run = (): never => element.fail("XD0017", "This step belongs to a later version of XProc");
  return { inputs: [], outputs: [], options: [], isAvailable: false, run };
}

export function compileCall(element: Element, scope: Scope, outputs: readonly Port[]): CompiledStep {
  const type = typeOfCall(element, scope);
  const inputs = compileInputs(element, type, scope);
  const options = compileOptions(element, type, scope);
  const expressions = expressionsIn(scope);
  const pattern = element.kind === "" ? undefined : element.attribute("match");
  if (pattern !== undefined) checked(element, patternToPath(element.value(pattern)), expressions, scope);

  const run = async (frame: Frame): Promise<void> => {
    const documents = new Map<string, readonly XNode[]>();
    for (const [port, source] of inputs) documents.set(port, await source(frame));
    const values = new Map<string, Value>();
    for (const [name, source] of options) {
      const value = await source(frame);
      if (value) values.set(name, value);
    }
    const results = await type.run(documents, values, { frame, expressions });
    for (const port of outputs) frame.documents.set(port, results.get(port.name) ?? []);
  };
  return { outputs, run };
}

/** A later version may have given a standard step more ports and options. */
function isLenient(element: Element): boolean {
  return element.isForwardsCompatible && element.kind !== "";
}

function compileInputs(step: Element, type: StepType, scope: Scope): Map<string, Source> {
  const given = new Map<string, Element>();
  for (const input of step.all("input")) {
    const name = input.required("port");
    const misplaced = ["primary", "sequence", "kind"].find((each) => input.attribute(each) !== undefined);
    if (misplaced)
      input.fail("XS0008", `Only the declaration of a port can have the attribute "${misplaced}"`);
    if (given.has(name)) input.fail("XS0011", `The port "${name}" is connected twice`);
    given.set(name, input);
    if (type.inputs.some((port) => port.name === name)) continue;
    if (!isLenient(step)) input.fail("XS0010", `It has no input named "${name}"`);
    if (!compileBindings(input, scope)) input.fail("XS0003", `The input "${name}" is not connected`);
  }
  for (const parameter of step.all("with-param")) portOfParameter(parameter, type);
  const sources = new Map<string, Source>();
  for (const port of type.inputs) {
    const source = port.isParameters
      ? compileParameters(step, port, type, scope)
      : compileInput(step, port, given.get(port.name), scope);
    if (source) sources.set(port.name, source);
  }
  return sources;
}

/** Undefined leaves the port to the default in its declaration. */
function compileInput(
  step: Element,
  port: PortDeclaration,
  input: Element | undefined,
  scope: Scope,
): Source | undefined {
  const isConnected = input !== undefined && input.children.length > 0;
  if (!isConnected && port.hasDefault && !(port.isPrimary && scope.defaultPort)) return undefined;
  if (!isConnected && !port.isPrimary && !(input && scope.defaultPort)) {
    step.fail("XS0003", `The input "${port.name}" is not connected`);
  }
  return selecting(compileSource(input, scope, step), input, scope);
}

function portOfParameter(parameter: Element, type: StepType): PortDeclaration {
  const name = parameter.attribute("port");
  const port =
    name === undefined ? primaryOf(type.inputs, true) : type.inputs.find((each) => each.name === name);
  return port?.isParameters ? port : parameter.fail("XS0034", "It has no parameter port for p:with-param");
}

function compileParameters(step: Element, port: PortDeclaration, type: StepType, scope: Scope): Source {
  const sources: Source[] = [];
  let isConnected = false;
  for (const child of step.children) {
    if (child.kind === "with-param" && portOfParameter(child, type) === port)
      sources.push(compileParameter(child, scope));
    const source =
      child.kind === "input" && child.attribute("port") === port.name && compileBindings(child, scope);
    if (source) sources.push(selecting(source, child, scope));
    isConnected ||= Boolean(source);
  }
  if (port.isPrimary && !isConnected) {
    if (scope.parameterPort) sources.push(readPort(scope.parameterPort, scope));
    else if (sources.length === 0) {
      step.fail(
        "XS0055",
        `The port "${port.name}" is not connected: give it p:empty, or give the pipeline a parameter port`,
      );
    }
  }
  return concatenate(sources);
}

function compileParameter(element: Element, scope: Scope): Source {
  const name = element.qname("name");
  const compute = compileValue(element, scope);
  return at(element, async (frame) => [
    parameterDocument({ name: checkParameterName(name), value: (await compute(frame)).text }),
  ]);
}

function compileOptions(step: Element, type: StepType, scope: Scope): Map<string, OptionSource> {
  const options = new Map<string, OptionSource>();
  const isDeclared = (name: QName): boolean => type.options.some((option) => option.name.equals(name));
  const add = (name: QName, element: Element, source: OptionSource): void => {
    if (isDeclared(name)) options.set(name.clarkName, source);
    else if (!isLenient(step)) element.fail("XS0031", `It has no option named "${String(name)}"`);
  };
  for (const { name, value: text } of attributesOf(step.node)) {
    const isReserved =
      name.namespace === "" && (name.local === "name" || (name.local === "use-when" && step.kind !== ""));
    const isExtension = name.namespace !== "" && !isDeclared(name);
    const value = step.value(text);
    if (!isReserved && !isExtension) add(name, step, () => value);
  }
  for (const element of step.all("with-option")) {
    const name = element.qname("name");
    if (options.has(name.clarkName)) {
      const isShortcut = step.node.attributeValue(name.namespace, name.local) !== undefined;
      element.fail(isShortcut ? "XS0027" : "XS0004", `The option "${String(name)}" is given twice`);
    }
    add(name, element, compileOption(step, element, scope));
  }
  const missing = type.options.find(({ name, isRequired }) => isRequired && !options.has(name.clarkName));
  return missing ? step.fail("XS0018", `It needs the option "${String(missing.name)}"`) : options;
}

/** A pipeline written for a server passes on options for host and user, which need no value here. */
function compileOption(step: Element, element: Element, scope: Scope): OptionSource {
  const compute = compileValue(element, scope);
  const passedOn = step.name.namespace === STEP_PREFIXES.get("ml") ? soleVariable(element, scope) : undefined;
  return (frame) => (passedOn && !frame.values.get(passedOn) ? undefined : compute(frame));
}
