import { QName } from "../../model/atomic/qname.ts";
import { EMPTY, isNode, type Sequence } from "../../model/item.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { CallContext } from "../context.ts";

/** Where the property axis looks: the prop:properties element of the node's document, if it has one. */
export function propertiesElements(context: CallContext, { table, row }: XNode): Sequence {
  const uri = table.origin?.documentUri(table.root(row));
  const readProperties = context.findFunction(new QName(XDMP_NAMESPACE, "document-properties"), 1);
  if (uri === undefined || readProperties === undefined) return EMPTY;
  return readProperties.call([uri]).flatMap((document) => (isNode(document) ? document.children() : []));
}
