import type { Configuration } from "../../../database/config/configuration.ts";
import type { Metadata } from "../../../database/metadata.ts";
import { propertyElements } from "../../../database/properties.ts";
import { PROPERTY_NAMESPACE, REST_NAMESPACE } from "../../../model/namespaces.ts";
import { buildDocumentNode, buildNode } from "../../../model/nodes/build.ts";
import { childElements } from "../../../model/nodes/children.ts";
import { ATTRIBUTE, ELEMENT } from "../../../model/nodes/kinds.ts";
import { nameId, prefixId } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { capabilitiesByRole, invalidMetadata, type MetadataFields } from "./metadata-fields.ts";
import { categoryOf, type Facet } from "./settings.ts";

/** A document whose root is rapi:metadata. */
export function metadataToXml(
  metadata: Metadata,
  facets: readonly Facet[],
  configuration: Configuration,
): XNode {
  return buildDocumentNode((builder) => {
    const element = (local: string, content: string | (() => void)): void => {
      if (local === "properties") builder.open(ELEMENT, nameId(PROPERTY_NAMESPACE, local), prefixId("prop"));
      else builder.open(ELEMENT, nameId(REST_NAMESPACE, local), prefixId("rapi"));
      if (typeof content === "string") builder.text(content);
      else content();
      builder.close();
    };
    const contents: Record<Facet, () => void> = {
      collections: () => metadata.collections.forEach((name) => element("collection", name)),
      permissions() {
        for (const [role, capabilities] of capabilitiesByRole(metadata, configuration)) {
          element("permission", () => {
            element("role-name", role);
            for (const capability of capabilities) element("capability", capability);
          });
        }
      },
      properties: () =>
        propertyElements(metadata.properties).forEach(({ table, row }) => builder.copy(table, row)),
      quality: () => builder.text(String(metadata.quality)),
      values() {
        for (const [key, value] of metadata.values) {
          element("metadata-value", () => {
            builder.leaf(ATTRIBUTE, nameId("", "key"), key);
            builder.text(value);
          });
        }
      },
    };
    element("metadata", () => facets.forEach((facet) => element(categoryOf(facet), contents[facet])));
  });
}

export function metadataFromXml(document: XNode): MetadataFields {
  const root = restElements(document, "metadata").at(0);
  if (!root)
    throw invalidMetadata(`The root of metadata must be metadata, in the namespace ${REST_NAMESPACE}`);
  const below = (list: string, member: string): XNode[] =>
    restElements(root, list).flatMap((each) => restElements(each, member));
  const texts = (parent: XNode, local: string): string[] =>
    restElements(parent, local).map((each) => each.stringValue().trim());
  const properties = childElements(root).find(
    ({ name }) => name === nameId(PROPERTY_NAMESPACE, "properties"),
  );
  return {
    collections: below("collections", "collection").map((each) => each.stringValue()),
    permissions: below("permissions", "permission").flatMap((each) =>
      texts(each, "capability").map(
        (capability) => [texts(each, "role-name").at(0) ?? "", capability] as const,
      ),
    ),
    properties: properties && childElements(properties).map(detached),
    quality: texts(root, "quality").at(-1),
    values: below("metadata-values", "metadata-value").map((each) => [
      each.attributeValue("", "key") ?? "",
      each.stringValue(),
    ]),
  };
}

export function restElements(parent: XNode, local: string): XNode[] {
  return childElements(parent).filter(({ name }) => name === nameId(REST_NAMESPACE, local));
}

/** A copy without the namespaces that only its envelope declares. */
export function detached({ table, row }: XNode): XNode {
  return buildNode((builder) => builder.copyRows(table, row, table.end(row)));
}
