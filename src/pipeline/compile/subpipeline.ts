// The steps inside a container: their names, their order, and the outputs that they feed.
import { type Frame, primaryOf } from "../model.ts";
import { serializeToText } from "../serialization.ts";
import { writeFile } from "../steps/files.ts";
import { compileBindings, hrefOf } from "./bindings.ts";
import { compileCall, typeOfCall } from "./call.ts";
import { compileCompound } from "./compound.ts";
import type { Element } from "./element.ts";
import { checkCount, checkDistinctPorts, type DeclaredPort, declaredPorts } from "./ports.ts";
import { type Action, at, type CompiledStep, type Port, readPort, type Scope, type Source } from "./scope.ts";
import { compileVariables } from "./values.ts";
import type { XNode } from "../../model/nodes/node.ts";

/** The name of an output that is only implied. No p:pipe can name it. */
export const IMPLIED_OUTPUT = "#result";

export interface Subpipeline {
  readonly outputs: readonly DeclaredPort[];
  run(frame: Frame): Promise<Map<string, readonly XNode[]>>;
}

interface Member extends CompiledStep {
  readonly element: Element;
  readonly reads: ReadonlySet<Port>;
}

/** `inner` are the container's ports that its steps can read. The primary one is read by default. */
export function compileSubpipeline(container: Element, outer: Scope, inner: readonly Port[]): Subpipeline {
  const elements = container.children.filter(({ isStep }) => isStep);
  if (elements.length === 0) container.fail("XS0015", `${String(container.name)} must contain a step`);
  const defaultPort = primaryOf(inner);
  const entered = { ...withStep(outer, container, inner), defaultPort: defaultPort ?? outer.defaultPort };
  const { scope: withVariables, assign } = compileVariables(container, entered);

  const declared = elements.map((element) => outputsOf(element, outer));
  const scope = elements.reduce(
    (partial, element, index) => withStep(partial, element, declared[index]),
    withVariables,
  );
  let previous = scope.defaultPort;
  const members = elements.map((element, index) => {
    const member = compileMember(element, { ...scope, defaultPort: previous }, declared[index]);
    previous = primaryOf(member.outputs);
    return member;
  });

  const outputs = compileOutputs(container, { ...scope, defaultPort: previous });
  for (const { element, outputs } of members) {
    const primary: Port | undefined = primaryOf(outputs);
    if (primary && !primary.isRead)
      element.fail("XS0005", "Nothing reads its primary output: follow it with p:sink to discard that");
  }
  checkDistinctPorts(container, [...inner, ...outputs.keys()]);
  const ordered = inOrder(members);
  const log = compileLogs(container, [...outputs.keys()]);
  return {
    outputs: [...outputs.keys()],
    async run(frame) {
      await assign(frame);
      for (const member of ordered) await member.run(frame);
      const results = new Map<string, readonly XNode[]>();
      for (const [port, source] of outputs)
        results.set(port.name, checkCount(port, await source(frame), "XD0007"));
      log(frame, (port) => results.get(port.name));
      return results;
    },
  };
}

/** Inside a container, its name stands for its inner ports. */
export function withStep(scope: Scope, element: Element, ports: readonly Port[]): Scope {
  const name = element.attribute("name");
  if (name === undefined) return scope;
  if ((scope.steps.get(name)?.element ?? element) !== element)
    element.fail("XS0002", `Two steps are named "${name}"`);
  return { ...scope, steps: new Map([...scope.steps, [name, { element, ports }]]) };
}

/** Known before any step is compiled, because a step can read from a later one. */
function outputsOf(step: Element, scope: Scope): Port[] {
  if (step.isCall) return typeOfCall(step, scope).outputs.map((port) => ({ ...port }));
  if (step.kind === "viewport") return [{ name: "result", isPrimary: true, isSequence: false }];
  const hasBranches = step.kind === "choose" || step.kind === "try";
  const body = hasBranches
    ? step.children.find(({ kind }) => ["when", "otherwise", "group"].includes(kind))
    : step;
  return body ? declaredPorts(body, "output") : [];
}

function compileMember(element: Element, outer: Scope, declared: readonly Port[]): Member {
  const reads = new Set<Port>();
  const onRead = (port: Port): void => {
    reads.add(port);
    outer.onRead(port);
  };
  const { outputs, run } = (element.isCall ? compileCall : compileCompound)(
    element,
    { ...outer, onRead },
    declared,
  );
  const log = element.isCall ? compileLogs(element, outputs) : undefined;
  const logged: Action = async (frame) => {
    await run(frame);
    log?.(frame, (port) => frame.documents.get(port));
  };
  return { element, reads, outputs, run: at(element, logged) };
}

/** The scope's default port is the last step's primary output. */
function compileOutputs(container: Element, scope: Scope): Map<DeclaredPort, Source> {
  const last = scope.defaultPort;
  const ports = declaredPorts(container, "output");
  if (ports.length === 0 && last && !last.isRead && !container.isDeclaration) {
    ports.push({ name: IMPLIED_OUTPUT, isPrimary: true, isSequence: true });
  }
  const sourceOf = (port: DeclaredPort): Source => {
    const source = compileBindings(port.element, scope);
    if (source || !port.isPrimary) return source ?? (() => []);
    if (last) return readPort(last, scope);
    return (port.element ?? container).fail(
      "XS0006",
      `The last step has no primary output for the port "${port.name}"`,
    );
  };
  return new Map(ports.map((port) => [port, sourceOf(port)]));
}

/** As they are written, except that a step comes after those that it reads. */
function inOrder(members: readonly Member[]): Member[] {
  const writers = new Map(members.flatMap((member) => member.outputs.map((port) => [port, member] as const)));
  const begun = new Set<Member>();
  const ordered = new Set<Member>();
  const visit = (member: Member | undefined): void => {
    if (!member || ordered.has(member)) return;
    if (begun.has(member)) member.element.fail("XS0001", "It depends on its own output");
    begun.add(member);
    for (const port of member.reads) visit(writers.get(port));
    ordered.add(member);
  };
  members.forEach(visit);
  return [...ordered];
}

function compileLogs(
  step: Element,
  ports: readonly Port[],
): (frame: Frame, documentsOn: (port: Port) => readonly XNode[] | undefined) => void {
  const logs = new Map<Port, Element>();
  for (const element of step.all("log")) {
    const port = ports.find(({ name }) => name === element.required("port"));
    if (port && !logs.has(port)) logs.set(port, element);
    else element.fail("XS0026", "p:log must name an output of its step, and each only once");
  }
  return ({ environment }, documentsOn) => {
    for (const [port, element] of logs) {
      const text = (documentsOn(port) ?? []).map((document) => serializeToText([document], {})).join("\n");
      if (element.attribute("href") === undefined) environment.context.services.log("info", text);
      else writeFile(hrefOf(element), text);
    }
  };
}
