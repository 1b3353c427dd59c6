// The steps that contain others.
import { QName } from "../../model/atomic/qname.ts";
import { isNode } from "../../model/item.ts";
import { ERR_NAMESPACE } from "../../model/namespaces.ts";
import { DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Frame, Ports } from "../model.ts";
import { stepName, XPROC_ERROR_NAMESPACE } from "../names.ts";
import { rewrite } from "../rewrite.ts";
import { addContent, asDocument, elementDocument, outermost, plainAttributes } from "../trees.ts";
import { checked, compileContext, compileSource, selecting } from "./bindings.ts";
import { type Element, PipelineError } from "./element.ts";
import { at, type CompiledStep, expressionsIn, type Port, type Scope } from "./scope.ts";
import { compileSubpipeline, IMPLIED_OUTPUT, type Subpipeline, withStep } from "./subpipeline.ts";
import { compileVariables } from "./values.ts";

interface Compound {
  readonly outputs: readonly Port[];
  run(frame: Frame): Promise<Ports>;
}

const COMPOUNDS: Record<string, (element: Element, scope: Scope) => Compound> = {
  group: (element, scope) => compileSubpipeline(element, scope, []),
  "for-each": compileForEach,
  viewport: compileViewport,
  choose: compileChoose,
  try: compileTry,
};

export function compileCompound(element: Element, scope: Scope, declared: readonly Port[]): CompiledStep {
  const compound = COMPOUNDS[element.kind](element, scope);
  const outputs = declared.length > 0 ? declared : compound.outputs.map((port) => ({ ...port }));
  return {
    outputs,
    async run(frame) {
      const results = await compound.run(frame);
      for (const port of outputs) frame.documents.set(port, results.get(port.name) ?? []);
    },
  };
}

/** Runs the element's steps on each document in turn. */
function compileLoop(
  element: Element,
  scope: Scope,
): Pick<Subpipeline, "outputs"> & { over(documents: readonly XNode[], frame: Frame): Promise<Ports[]> } {
  const current: Port = { name: "current", isPrimary: true, isSequence: false };
  const body = compileSubpipeline(element, scope, [current]);
  return {
    outputs: body.outputs,
    async over(documents, frame) {
      const { iteration } = frame;
      const turns: Ports[] = [];
      try {
        for (const document of documents) {
          frame.iteration = { position: turns.length + 1, size: documents.length };
          frame.documents.set(current, [document]);
          turns.push(await body.run(frame));
        }
        return turns;
      } finally {
        frame.iteration = iteration;
      }
    },
  };
}

function compileForEach(element: Element, scope: Scope): Compound {
  const input = element.only("iteration-source");
  const source = selecting(compileSource(input, scope, element), input, scope);
  const loop = compileLoop(element, scope);
  return {
    outputs: loop.outputs,
    async run(frame) {
      const turns = await loop.over(await source(frame), frame);
      return new Map(loop.outputs.map(({ name }) => [name, turns.flatMap((turn) => turn.get(name) ?? [])]));
    },
  };
}

function compileViewport(element: Element, scope: Scope): Compound {
  const source = compileSource(element.only("viewport-source"), scope, element);
  const pattern = element.value(element.required("match"));
  const expressions = expressionsIn(scope);
  element.only("output");
  const loop = compileLoop(element, scope);
  const output = loop.outputs[0] ?? element.fail("XS0006", "Its last step must have a primary output");
  return {
    outputs: [],
    async run(frame) {
      const documents = await source(frame);
      if (documents.length !== 1)
        element.fail("XD0003", `It must read one document, not ${documents.length}`);
      const matches = outermost(expressions.matches(pattern, frame, documents[0]));
      const turns = await loop.over(
        matches.map((node) => asDocument(node, "XD0010")),
        frame,
      );
      let turn = 0;
      const result = rewrite(documents[0], matches, (_, { builder }) =>
        addContent(builder, turns[turn++].get(output.name) ?? []),
      );
      return new Map([["result", [result]]]);
    },
  };
}

function compileChoose(element: Element, outer: Scope): Compound {
  const { scope, assign } = compileVariables(element, withStep(outer, element, []));
  const otherwise = element.only("otherwise");
  const expressions = expressionsIn(scope);
  const branches = element.all("when").map((when) => {
    const context = compileContext(
      when.only("xpath-context") ?? element.only("xpath-context"),
      scope,
      "XD0005",
    );
    const test = checked(when, when.value(when.required("test")), expressions, scope);
    const applies = at(when, async (frame) => expressions.test(test, frame, { item: await context(frame) }));
    return { applies, body: compileSubpipeline(when, scope, []) };
  });
  if (otherwise)
    branches.push({ applies: () => Promise.resolve(true), body: compileSubpipeline(otherwise, scope, []) });
  // Even where no test reads it, the step before counts as connected.
  compileContext(element.only("xpath-context"), scope, "XD0005");
  const outputs = commonOutputs(
    element,
    branches.map(({ body }) => body),
    "XS0007",
  );
  return {
    outputs,
    async run(frame) {
      await assign(frame);
      for (const { applies, body } of branches)
        if (await applies(frame)) return renamed(await body.run(frame), outputs);
      return element.fail("XD0004", "No p:when applies, and there is no p:otherwise");
    },
  };
}

function compileTry(element: Element, outer: Scope): Compound {
  const { scope, assign } = compileVariables(element, withStep(outer, element, []));
  const [group, handler] = ["group", "catch"].map(
    (kind) => element.only(kind) ?? element.fail("XS0044", `It needs a p:${kind}`),
  );
  const errorPort: Port = { name: "error", isPrimary: false, isSequence: false };
  const attempt = compileSubpipeline(group, { ...scope, mayBeCaught: true }, []);
  const recovery = compileSubpipeline(handler, scope, [errorPort]);
  const outputs = commonOutputs(element, [attempt, recovery], "XS0009");
  return {
    outputs,
    async run(frame) {
      await assign(frame);
      const results = await attempt.run(frame).catch((thrown: unknown) => {
        const error = group.located(thrown);
        if (!(error instanceof PipelineError)) throw error;
        frame.documents.set(errorPort, [errorsDocument(error)]);
        return recovery.run(frame);
      });
      return renamed(results, outputs);
    },
  };
}

/** An implied output agrees with a declared one, if that is the only one and primary. */
function commonOutputs(element: Element, branches: readonly Subpipeline[], code: string): readonly Port[] {
  if (branches.length === 0) element.fail("XS0015", "It must have a branch");
  const shapes = branches.map(({ outputs }) =>
    outputs
      .map(({ name, isPrimary }) => `${name} ${isPrimary}`)
      .sort()
      .join(),
  );
  const isImplied = branches.some(({ outputs }) => outputs[0]?.name === IMPLIED_OUTPUT);
  const agree = isImplied
    ? branches.every(({ outputs }) => outputs.length === 1 && outputs[0].isPrimary)
    : new Set(shapes).size === 1;
  return agree ? branches[0].outputs : element.fail(code, "Its branches must all have the same outputs");
}

function renamed(results: Ports, outputs: readonly Port[]): Ports {
  return outputs.length === 1 ? new Map([[outputs[0].name, [...results.values()][0]]]) : results;
}

function errorsDocument({ code, qname, reason, value, step, location }: PipelineError): XNode {
  const name = qname ?? new QName(/^X[SDC]0/.test(code) ? XPROC_ERROR_NAMESPACE : ERR_NAMESPACE, code, "err");
  const prefix = name.namespace === "" ? "" : name.prefix || "code";
  const attributes = plainAttributes({
    name: step.attribute("name"),
    type: String(step.name),
    code: String(new QName(name.namespace, name.local, prefix)),
    href: step.file.uri,
    line: String(location?.line),
    column: String(location?.column),
  });
  const namespaces = new Map([
    [step.name.prefix, step.name.namespace],
    [prefix, name.namespace],
  ]);
  const nodes = value?.filter(isNode).filter(({ kind }) => kind === DOCUMENT || kind === ELEMENT) ?? [];
  const error = elementDocument(
    { name: stepName("error"), attributes, namespaces },
    nodes.length > 0 ? nodes : [reason],
  );
  return elementDocument({ name: stepName("errors") }, [error]);
}
