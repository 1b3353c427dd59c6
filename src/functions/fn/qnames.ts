import { splitQName } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import { AnyUri, DerivedString } from "../../model/atomic/strings.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";

export const qnameFunctions = [
  builtin({
    signature: "fn:QName($namespace as xs:string?, $name as xs:string) as xs:QName",
    effects: [],
    doc: "Builds a QName from a namespace and a name, which may have a prefix.",
    run: (_, namespace: string = "", name: string) => {
      const [prefix, local] = partsOf(name);
      if (prefix === "" || namespace !== "") return new QName(namespace, local, prefix);
      throw new CoppiceError("FOCA0002", `The name ${name} has a prefix, so it needs a namespace`);
    },
  }),
  builtin({
    signature: "fn:resolve-QName($name as xs:string?, $element as element()) as xs:QName?",
    effects: [],
    doc: "Builds a QName from a name, with the namespace that its prefix has in $element.",
    run: (_, name: string | undefined, element: XNode) =>
      name === undefined ? undefined : resolveQName(name, element),
  }),
  builtin({
    signature: "fn:prefix-from-QName($name as xs:QName?) as xs:NCName?",
    effects: [],
    doc: "Returns the part before the colon, if there is one.",
    run: (_, name?: QName) => (name?.prefix ? new DerivedString("xs:NCName", name.prefix) : undefined),
  }),
  builtin({
    signature: "fn:local-name-from-QName($name as xs:QName?) as xs:NCName?",
    effects: [],
    doc: "Returns the name without its prefix.",
    run: (_, name?: QName) => name && new DerivedString("xs:NCName", name.local),
  }),
  builtin({
    signature: "fn:namespace-uri-from-QName($name as xs:QName?) as xs:anyURI?",
    effects: [],
    doc: "Returns the name's namespace, which is empty if it is in none.",
    run: (_, name?: QName) => name && new AnyUri(name.namespace),
  }),
  builtin({
    signature: "fn:namespace-uri-for-prefix($prefix as xs:string?, $element as element()) as xs:anyURI?",
    effects: [],
    doc: 'Returns the namespace that $prefix has in $element. The prefix "" asks for the default one.',
    run: (_, prefix: string = "", element: XNode) => {
      const namespace = namespacesOf(element).get(prefix);
      return namespace === undefined ? undefined : new AnyUri(namespace);
    },
  }),
  builtin({
    signature: "fn:in-scope-prefixes($element as element()) as xs:string*",
    effects: [],
    doc: 'Lists the prefixes bound in $element, with "" if it has a default namespace.',
    run: (_, element: XNode) => [...namespacesOf(element).keys()],
  }),
];

function partsOf(name: string): readonly [prefix: string, local: string] {
  const parts = splitQName(name);
  if (parts === undefined) throw new CoppiceError("FOCA0002", `${quote(name)} is not a valid QName`);
  return parts;
}

function namespacesOf({ table, row }: XNode): Map<string, string> {
  return inScopeNamespaces(table, row).set("xml", XML_NAMESPACE);
}

function resolveQName(name: string, element: XNode): QName {
  const [prefix, local] = partsOf(name);
  const namespace = namespacesOf(element).get(prefix);
  if (namespace !== undefined || prefix === "") return new QName(namespace ?? "", local, prefix);
  throw new CoppiceError("FONS0004", `The prefix of ${name} is not bound in the element`);
}
