import { typeOf } from "../../model/atomic/types.ts";
import type { Atomic } from "../../model/item.ts";
import { JsonObject } from "../../model/marklogic-values.ts";
import { camelCase } from "../../model/name-case.ts";
import { CTS_NAMESPACE, XS_NAMESPACE, XSI_NAMESPACE } from "../../model/namespaces.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { ATTRIBUTE, ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId, prefixId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";

/** Those with no value are left out. */
export type Parts = readonly (readonly [name: string, value: Atomic | undefined])[];

/** An element of the cts namespace, with a child for each part. */
export function partsAsXml(name: string, parts: Parts): XNode {
  return buildNode((builder) => {
    const open = (local: string): number =>
      builder.open(ELEMENT, nameId(CTS_NAMESPACE, local), prefixId("cts"));
    open(name);
    builder.namespace("xs", XS_NAMESPACE);
    builder.namespace("xsi", XSI_NAMESPACE);
    for (const [local, value] of parts) {
      if (value === undefined) continue;
      open(local);
      builder.leaf(ATTRIBUTE, nameId(XSI_NAMESPACE, "type"), typeOf(value), prefixId("xsi"));
      builder.text(String(value));
      builder.close();
    }
    builder.close();
  });
}

export function partsAsJson(parts: Parts): JsonObject {
  const object = new JsonObject();
  for (const [name, value] of parts) if (value !== undefined) object.put(camelCase(name), [value]);
  return object;
}
