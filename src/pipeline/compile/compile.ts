// Reads a pipeline and what it imports, and settles which step types each declaration can see.
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XPROC_NAMESPACE } from "../../model/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import {
  type Environment,
  newFrame,
  type Pipeline,
  type Ports,
  type StepType,
  type Value,
  type Values,
} from "../model.ts";
import { type Namespaces, STEP_PREFIXES } from "../names.ts";
import { parseResource, readResource, type Resource } from "../resources.ts";
import { builtinStep } from "../steps/index.ts";
import { nameOf, rootElement } from "../trees.ts";
import { Expressions } from "../xpath.ts";
import { hrefOf } from "./bindings.ts";
import { Declaration } from "./declaration.ts";
import { Element, type PipelineFile } from "./element.ts";

/** These declare Calabash's own steps. Those that coppice has are built in, so neither is fetched. */
const CALABASH_LIBRARIES = [
  "http://xmlcalabash.com/extension/steps/library-1.0.xpl",
  "http://xmlcalabash.com/extension/steps/marklogic-xcc.xpl",
];

const STANDARD_LIBRARY = "http://www.w3.org/2008/xproc-1.0.xpl";

/** A library or a declaration, with the declarations and imports directly in it. */
interface Unit {
  readonly element: Element;
  readonly declaration: Declaration | undefined;
  readonly parent: Unit | undefined;
  readonly members: Unit[];
}

export interface CompiledPipeline extends Pipeline {
  /** The pipeline's own document and those it imports. */
  readonly sources: readonly Resource[];
  /** Those of its element, for the prefixes in the values that a caller gives. */
  readonly namespaces: Namespaces;
  /** Whether it runs queries or names a database, so that its insertions cannot wait for one commit. */
  readonly hasOwnTransactions: boolean;
  checkOptions(values: Values): void;
}

/** Raises every static error. `root` is the pipeline's element, if that is not the whole resource. */
export async function compilePipeline(
  resource: Resource,
  environment: Environment,
  root?: XNode,
): Promise<CompiledPipeline> {
  const loader = new Loader(environment);
  const top = await loader.load(resource, root ?? rootElement(parseResource(resource, "XD0011")), "XS0059");
  const main = top.declaration ?? top.members.find(({ parent }) => parent === top)?.declaration;
  if (!main) return top.element.fail("XS0059", "The library declares no pipeline to run");
  for (const unit of loader.units) {
    const types = visibleTypes(unit);
    unit.declaration?.compile((name) => findType(name, types), unit.declaration === main);
  }
  const { inputs, outputs, options } = main;
  return {
    inputs,
    outputs,
    options,
    sources: loader.sources,
    namespaces: main.element.namespaces,
    hasOwnTransactions: loader.units.some(({ element }) => hasOwnTransactions(element)),
    checkOptions: (values) => checkArguments(main, new Map(), values),
    serializationOf: (port) => main.serializations.get(port) ?? {},
    async run(documents, values, environment) {
      checkArguments(main, documents, values);
      return main.run(documents, values, { frame: newFrame(environment, 0) });
    },
  };
}

function hasOwnTransactions(element: Element): boolean {
  const { name, children } = element;
  if (name.namespace !== STEP_PREFIXES.get("ml")) return children.some(hasOwnTransactions);
  const namesDatabase =
    element.attribute("content-base") !== undefined ||
    children.some((child) => child.attribute("name") === "content-base");
  return namesDatabase || name.local !== "insert-document";
}

function checkArguments({ element, inputs, options }: Declaration, documents: Ports, values: Values): void {
  for (const name of documents.keys()) {
    if (!inputs.some((port) => port.name === name)) element.fail("XS0010", `It has no input named "${name}"`);
  }
  for (const name of values.keys()) {
    if (!options.some((option) => option.name.clarkName === name))
      element.fail("XS0031", `It has no option named "${name}"`);
  }
  const missing = options.find(({ name, isRequired }) => isRequired && !values.has(name.clarkName));
  if (missing) element.fail("XS0018", `It needs the option "${String(missing.name)}"`);
}

class Loader {
  readonly units: Unit[] = [];
  readonly sources: Resource[] = [];
  private readonly byUri = new Map<string, Unit>();
  private readonly environment: Environment;
  private readonly conditions = new Expressions({
    variables: new Map(),
    isAvailable: (type) => builtinStep(type)?.isAvailable ?? false,
  });

  constructor(environment: Environment) {
    this.environment = environment;
  }

  /** `code` is that of a document that is no pipeline or library. */
  async load(resource: Resource, root: XNode, code: string): Promise<Unit> {
    const file: PipelineFile = { ...resource, isUsed: (condition) => this.isUsed(condition) };
    if (!isPipelineRoot(root))
      throw new CoppiceError(code, `${resource.uri} is not an XProc pipeline or library`);
    const element = new Element(root, file);
    if (element.attribute("version") === undefined)
      element.fail("XS0062", 'It needs the attribute version="1.0"');
    const unit = this.add(element, undefined);
    this.byUri.set(resource.uri, unit);
    this.sources.push(resource);
    await this.fill(unit);
    return unit;
  }

  private isUsed(condition: Value): boolean {
    try {
      return this.conditions.test(condition, newFrame(this.environment, 0));
    } catch (error) {
      if (!(error instanceof CoppiceError) || error.code !== "XD0026") throw error;
      throw new CoppiceError("XS0061", `use-when="${condition.text}" cannot use the context item`);
    }
  }

  private add(element: Element, parent: Unit | undefined): Unit {
    const unit = {
      element,
      parent,
      declaration: element.isDeclaration ? new Declaration(element) : undefined,
      members: [],
    };
    this.units.push(unit);
    return unit;
  }

  private async fill(unit: Unit): Promise<void> {
    for (const child of unit.element.children) {
      if (child.isDeclaration) {
        const member = this.add(child, unit);
        unit.members.push(member);
        await this.fill(member);
      } else if (child.kind === "import" && !CALABASH_LIBRARIES.includes(hrefOf(child))) {
        unit.members.push(
          await this.import(hrefOf(child)).catch((error: unknown) => {
            throw child.located(error);
          }),
        );
      }
    }
  }

  private async import(uri: string): Promise<Unit> {
    if (uri === STANDARD_LIBRARY)
      throw new CoppiceError("XS0036", "The standard steps are always declared, and cannot be imported");
    let unit = this.byUri.get(uri);
    if (!unit) {
      const resource = await readResource(uri, this.environment.send, "XS0052");
      unit =
        this.byUri.get(resource.uri) ??
        (await this.load(resource, rootElement(parseResource(resource, "XS0052")), "XS0052"));
    }
    if (unit.declaration && !unit.declaration.type)
      throw new CoppiceError("XS0053", `The pipeline ${uri} has no type to call it by`);
    return unit;
  }
}

function isPipelineRoot(root: XNode): boolean {
  const { namespace, local } = nameOf(root);
  return namespace === XPROC_NAMESPACE && ["pipeline", "declare-step", "library"].includes(local);
}

/** By expanded name: those of the units around it, its own, and those of its members. */
function visibleTypes(unit: Unit): Map<string, Declaration> {
  const types = unit.parent ? visibleTypes(unit.parent) : new Map<string, Declaration>();
  // A set also visits what is added to it meanwhile, and each library once, even in a cycle of imports.
  const reached = new Set([unit]);
  for (const each of reached) {
    const { declaration, members } = each;
    if (each === unit || !declaration) for (const member of members) reached.add(member);
    if (!declaration?.type) continue;
    const { type, element } = declaration;
    // Declaring a built-in step again, as Calabash's users do instead of importing it, changes nothing.
    if (builtinStep(type)) continue;
    if ((types.get(type.expanded) ?? declaration) !== declaration) {
      element.fail("XS0036", `The type ${String(type)} is declared twice`);
    }
    types.set(type.expanded, declaration);
  }
  return types;
}

function findType(name: QName, types: ReadonlyMap<string, StepType>): StepType | undefined {
  return types.get(name.expanded) ?? builtinStep(name);
}
