import { baseUri } from "../../../src/functions/fn/accessors.ts";
import type { Send } from "../../../src/http/messages.ts";
import { TEXT } from "../../../src/model/nodes/kinds.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import { resolveUri } from "../../../src/model/uri.ts";
import type { Ports, Values } from "../../../src/pipeline/model.ts";
import { resolveName } from "../../../src/pipeline/names.ts";
import { parameterDocument } from "../../../src/pipeline/parameters.ts";
import { loadDocument, parseResource, readResource, type Resource } from "../../../src/pipeline/resources.ts";
import { childElements } from "../../../src/model/nodes/children.ts";
import { addContent, buildDocument, nameOf, namespacesOf, rootElement } from "../../../src/pipeline/trees.ts";

const TEST_NAMESPACE = "http://xproc.org/ns/testsuite";

interface PipelineSource {
  readonly resource: Resource;
  /** Absent for a pipeline in a file of its own. */
  readonly element?: XNode;
}

export interface TestCase {
  readonly root: XNode;
  /** The local name of the expected error. */
  readonly error: string | undefined;
  readonly ignoresWhitespace: boolean;
  readonly pipeline: PipelineSource;
  readonly comparison: PipelineSource | undefined;
  readonly inputs: Ports;
  readonly outputs: Ports;
  readonly options: Values;
  readonly parameters: readonly XNode[];
}

const attribute = (element: XNode, name: string) => element.attributeValue("", name);
const childrenNamed = (parent: XNode, local: string) =>
  childElements(parent).filter((child) => nameOf(child).clarkName === `{${TEST_NAMESPACE}}${local}`);
const nameIn = (element: XNode) => resolveName(attribute(element, "name") ?? "", namespacesOf(element));

function hrefOf(element: XNode): string | undefined {
  const href = attribute(element, "href");
  return href && resolveUri(href, baseUri(element));
}

export async function readCase(resource: Resource, send: Send): Promise<TestCase> {
  const root = rootElement(parseResource(resource, "XD0011"));
  const pipelineIn = async (holder: XNode): Promise<PipelineSource> => {
    const href = hrefOf(holder);
    return href
      ? { resource: await readResource(href, send, "XD0011") }
      : { resource, element: childElements(holder)[0] };
  };
  const [comparison] = childrenNamed(root, "compare-pipeline");
  const valueOf = (element: XNode) => attribute(element, "value") ?? "";
  return {
    root,
    error: attribute(root, "error")?.replace(/^.*:/, ""),
    ignoresWhitespace: attribute(root, "ignore-whitespace-differences") !== "false",
    pipeline: await pipelineIn(childrenNamed(root, "pipeline")[0]),
    comparison: comparison && (await pipelineIn(comparison)),
    inputs: await readPorts(childrenNamed(root, "input"), send),
    outputs: await readPorts(childrenNamed(root, "output"), send),
    options: new Map(
      childrenNamed(root, "option").map((option) => [
        nameIn(option).clarkName,
        { text: valueOf(option), namespaces: namespacesOf(option), baseUri: resource.uri },
      ]),
    ),
    parameters: childrenNamed(root, "parameter").map((each) =>
      parameterDocument({ name: nameIn(each), value: valueOf(each) }),
    ),
  };
}

async function readPorts(elements: readonly XNode[], send: Send): Promise<Ports> {
  const ports = new Map<string, XNode[]>();
  for (const element of elements) {
    const port = attribute(element, "port") ?? "";
    const wrappers = childrenNamed(element, "document");
    const documents = await Promise.all(
      (wrappers.length > 0 ? wrappers : [element]).map((holder) => documentIn(holder, send)),
    );
    ports.set(port, [...(ports.get(port) ?? []), ...documents.flat()]);
  }
  return ports;
}

async function documentIn(holder: XNode, send: Send): Promise<XNode[]> {
  const href = hrefOf(holder);
  if (href) return [await loadDocument(href, send)];
  const content = holder.children().filter(({ kind }) => kind !== TEXT);
  return childElements(holder).length === 0
    ? []
    : [buildDocument(baseUri(holder), (builder) => addContent(builder, content))];
}
