import { isNCName } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import { isAtomicType, typeOf } from "../../model/atomic/types.ts";
import { tryCast } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import { MARKLOGIC_PREFIXES, XS_NAMESPACE } from "../../model/namespaces.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";

export const typeFunctions = [
  builtin({
    signature: "xdmp:type($value as xs:anyAtomicType) as xs:QName",
    effects: [],
    doc: "Returns the name of the value's type, without a prefix.",
    run: (_, value: Atomic) => {
      const [prefix, local] = typeOf(value).split(":");
      return new QName(MARKLOGIC_PREFIXES.get(prefix) ?? "", local);
    },
  }),
  builtin({
    signature:
      "xdmp:castable-as($namespace as xs:string, $local as xs:string, $value as xs:anyAtomicType?) as xs:boolean",
    effects: [],
    doc: "Tells whether $value can be cast to the atomic type of XML Schema that has this name.",
    run: (context, namespace: string, local: string, value?: Atomic) => {
      const type = `xs:${local}`;
      if (namespace !== XS_NAMESPACE || !isAtomicType(type)) {
        throw new CoppiceError("XPST0051", `There is no atomic type Q{${namespace}}${local}`);
      }
      return (
        value !== undefined && tryCast(value, type, (prefix) => context.namespaces.get(prefix)) !== undefined
      );
    },
  }),
  builtin({
    signature: "xdmp:key-from-QName($name as xs:QName) as xs:string",
    effects: [],
    doc: "Writes a name as {namespace}local, or as local alone if it is in no namespace.",
    run: (_, name: QName) => name.clarkName,
  }),
  builtin({
    signature: "xdmp:QName-from-key($key as xs:string) as xs:QName",
    effects: [],
    doc: "Reads a name that xdmp:key-from-QName wrote.",
    run: (_, key: string) => {
      const name = QName.fromClarkName(key);
      if (isNCName(name.local)) return name;
      throw new CoppiceError("XDMP-ARG", `${quote(key)} is not a name of the form {namespace}local`);
    },
  }),
];
