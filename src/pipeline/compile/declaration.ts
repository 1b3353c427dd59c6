import type { SerializationParameters } from "../../formats/serialize/parameters.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XPROC_NAMESPACE } from "../../model/namespaces.ts";
import {
  type Caller,
  type Frame,
  newFrame,
  type OptionDeclaration,
  type Ports,
  primaryOf,
  type StepType,
  type Values,
} from "../model.ts";
import { readParameters } from "../parameters.ts";
import { serializationFrom } from "../serialization.ts";
import { builtinStep } from "../steps/index.ts";
import { XPATH_VERSIONS } from "../xpath-functions.ts";
import { compileBindings, excludedNamespaces, selecting } from "./bindings.ts";
import type { Element } from "./element.ts";
import { checkCount, checkDistinctPorts, type DeclaredPort, declaredPorts } from "./ports.ts";
import { at, type Scope } from "./scope.ts";
import { compileSubpipeline } from "./subpipeline.ts";
import { compileValue, declare } from "./values.ts";

const MAX_DEPTH = 10_000;

type Body = (frame: Frame, inputs: Ports, options: Values) => Promise<Ports>;

/** A p:declare-step or p:pipeline. Its signature is read first, because pipelines can call each other. */
export class Declaration implements StepType {
  readonly element: Element;
  readonly type: QName | undefined;
  readonly inputs: readonly DeclaredPort[];
  readonly outputs: readonly DeclaredPort[];
  readonly options: readonly OptionDeclaration[];
  readonly isAvailable: boolean;
  readonly serializations = new Map<string, SerializationParameters>();
  private body: Body | undefined;

  constructor(element: Element) {
    this.element = element;
    this.type = element.attribute("type") === undefined ? undefined : element.qname("type");
    this.inputs = declaredPorts(element, "input");
    this.outputs = declaredPorts(element, "output");
    this.options = element.all("option").map(readOption);
    this.isAvailable = element.children.some(({ isStep }) => isStep);
    checkDistinctPorts(element, [...this.inputs, ...this.outputs]);
    excludedNamespaces(element);
    if (this.type && this.isAvailable && builtinStep(this.type))
      element.fail("XS0036", `The type ${String(this.type)} is built in`);
    if (this.type?.namespace === "" || this.type?.namespace === XPROC_NAMESPACE) {
      element.fail("XS0025", "Its type must be in a namespace, and not in that of XProc");
    }
  }

  compile(typeOf: Scope["typeOf"], isMain: boolean): void {
    const { element } = this;
    const ports = this.inputs.map((port) => ({ ...port }));
    let scope: Scope = {
      steps: new Map(),
      variables: new Map(),
      defaultPort: undefined,
      parameterPort: primaryOf(ports, true),
      mayBeCaught: !isMain,
      typeOf,
      onRead: () => {},
    };
    const options = element.all("option").map((option) => {
      const byDefault = option.attribute("select") === undefined ? undefined : compileValue(option, scope);
      scope = declare(option, scope);
      return { option, name: option.qname("name").clarkName, byDefault };
    });
    if (!this.isAvailable) return this.checkAtomic();
    this.readSerializations();
    const inputs = ports.map((port) => ({
      port,
      byDefault: selecting(compileBindings(port.element, scope) ?? (() => []), port.element, scope),
    }));
    const subpipeline = compileSubpipeline(element, scope, ports);

    this.body = async (frame, documents, values) => {
      checkSettings(element);
      for (const { option, name, byDefault } of options)
        frame.values.set(option, values.get(name) ?? (await byDefault?.(frame)));
      for (const { port, byDefault } of inputs) {
        const given = documents.get(port.name) ?? (await byDefault(frame));
        if (port.isParameters) readParameters(given);
        frame.documents.set(port, checkCount(port, given, "XD0006"));
      }
      return subpipeline.run(frame);
    };
  }

  run(
    inputs: Ports,
    options: Values,
    { frame: { environment, depth } }: Pick<Caller, "frame">,
  ): Promise<Ports> {
    const { body } = this;
    if (!body) throw new CoppiceError("XD0017", "This step is declared, but coppice does not implement it");
    if (depth === MAX_DEPTH)
      throw new CoppiceError("XD0030", `Pipelines call each other more than ${MAX_DEPTH} deep`);
    return at(this.element, (frame) => body(frame, inputs, options))(newFrame(environment, depth + 1));
  }

  private checkAtomic(): void {
    const complain = (code: string) => (port: DeclaredPort) => {
      if (port.hasDefault)
        this.element.fail(code, `The port "${port.name}" of an atomic step cannot have a connection`);
    };
    this.inputs.forEach(complain("XS0042"));
    this.outputs.forEach(complain("XS0029"));
  }

  private readSerializations(): void {
    for (const element of this.element.all("serialization")) {
      const port = element.required("port");
      if (this.serializations.has(port) || !this.outputs.some(({ name }) => name === port)) {
        element.fail("XS0039", "p:serialization must name an output of the pipeline, and each only once");
      }
      const parameters = element.locating(() =>
        serializationFrom((name) =>
          element.attribute(name) === undefined ? undefined : element.value(element.required(name)),
        ),
      );
      this.serializations.set(port, parameters);
    }
  }
}

function readOption(element: Element): OptionDeclaration {
  const isRequired = element.flag("required") ?? false;
  if (isRequired && element.attribute("select") !== undefined)
    element.fail("XS0017", "A required option cannot have a default");
  return { name: element.qname("name"), isRequired };
}

function checkSettings(element: Element): void {
  if (element.flag("psvi-required"))
    element.fail("XD0022", "Schema annotations (psvi-required) are not supported");
  const version = element.attribute("xpath-version");
  if (version !== undefined && !XPATH_VERSIONS.includes(Number(version))) {
    element.fail("XD0027", `XPath ${version} is not supported`);
  }
}
