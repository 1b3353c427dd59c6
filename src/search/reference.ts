import {
  type IndexDefinition,
  isGeospatial,
  SCALAR_TYPES,
  type Source,
} from "../index/columns/definition.ts";
import { stringOf, typedValue } from "../model/atomize.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Item } from "../model/item.ts";
import { JsonObject, MarkLogicValue, MutableMap } from "../model/marklogic-values.ts";
import { camelCase, hyphenated } from "../model/name-case.ts";
import { CTS_NAMESPACE } from "../model/namespaces.ts";
import type { TreeBuilder } from "../model/nodes/builder.ts";
import { childElements } from "../model/nodes/children.ts";
import { ELEMENT } from "../model/nodes/kinds.ts";
import { localOf, nameId, prefixId } from "../model/nodes/names.ts";
import { contentRow, XNode } from "../model/nodes/node.ts";
import { stringLiteral } from "../model/string-literal.ts";
import { quote } from "../model/types/describe.ts";
import { requireIndex, sourceProperties, type WantedIndex } from "../database/config/find-index.ts";
import { sourceOf } from "../database/config/indexes.ts";

/** What each kind of reference, named without "-reference", is to. */
export const REFERENCE_KINDS = {
  element: "element",
  "json-property": "element",
  "element-attribute": "attribute",
  path: "path",
  field: "field",
  "geospatial-element": "element",
  "geospatial-json-property": "element",
  "geospatial-element-child": "element-child",
  "geospatial-json-property-child": "element-child",
  "geospatial-element-pair": "element-pair",
  "geospatial-json-property-pair": "element-pair",
  "geospatial-attribute-pair": "attribute-pair",
  "geospatial-path": "path",
} as const satisfies Record<string, Source["kind"]>;

export type IndexKind = keyof typeof REFERENCE_KINDS;
type ReferenceKind = IndexKind | "uri" | "collection";

type Fields = Readonly<Record<string, string>>;

/** cts:reference: names a lexicon, in whichever database it is used. */
export class Reference extends MarkLogicValue {
  readonly kind: ReferenceKind;
  /** Absent for the URI and collection lexicons, which need no index. */
  readonly wanted: WantedIndex | undefined;
  readonly nullable: boolean;

  constructor(kind: ReferenceKind, wanted?: WantedIndex, nullable = false) {
    super();
    this.kind = kind;
    this.wanted = wanted;
    this.nullable = nullable;
  }

  get type(): string {
    return "cts:reference";
  }

  /** Raises MarkLogic's error if there is no such index. */
  indexAmong(indexes: readonly IndexDefinition[]): IndexDefinition {
    if (this.wanted) return requireIndex(indexes, this.wanted);
    throw new CoppiceError("XDMP-ARG", `${this.toString()} is not a range or geospatial index`);
  }

  /** The XQuery that constructs it. */
  toString(): string {
    if (!this.wanted) return `cts:${this.kind}-reference()`;
    const { source, type, collation, coordinateSystem } = this.wanted;
    const names = Object.values(source)
      .slice(1)
      .map((name: string | { namespace: string; local: string }) => {
        if (typeof name === "string") return stringLiteral(name);
        const local = stringLiteral(name.local);
        return this.kind.includes("json") ? local : `fn:QName(${stringLiteral(name.namespace)},${local})`;
      });
    const options = [
      type && `type=${type}`,
      collation && `collation=${collation}`,
      coordinateSystem && `coordinate-system=${coordinateSystem}`,
      this.nullable && "nullable",
    ].flatMap((option) => (option ? stringLiteral(option) : []));
    return `cts:${this.kind}-reference(${names.join(",")},(${options.join(",")}))`;
  }

  override appendXml(builder: TreeBuilder): void {
    const open = (local: string): number =>
      builder.open(ELEMENT, nameId(CTS_NAMESPACE, local), prefixId("cts"));
    open(`${this.kind}-reference`);
    for (const [name, value] of Object.entries(this.fields())) {
      open(name);
      builder.text(value);
      builder.close();
    }
    builder.close();
  }

  override toJson(): JsonObject {
    const inner = new JsonObject();
    for (const [name, value] of Object.entries(this.fields())) {
      inner.put(camelCase(name.replace("namespace-uri", "namespaceURI")), [
        name === "nullable" ? this.nullable : value,
      ]);
    }
    return JsonObject.of({ [camelCase(`${this.kind}-reference`)]: inner });
  }

  private fields(): Fields {
    if (!this.wanted) return this.nullable ? { nullable: "true" } : {};
    const { source, type, collation, coordinateSystem } = this.wanted;
    return {
      ...(this.kind === "json-property" && "name" in source
        ? { property: source.name.local }
        : sourceProperties(source)),
      ...(type && { "scalar-type": type }),
      ...(collation && { collation }),
      ...(coordinateSystem && { "coordinate-system": coordinateSystem }),
      nullable: String(this.nullable),
    };
  }
}

/** Reads the XML or the JSON form. */
export function parseReference(form: Item): Reference {
  const [name, fields] = partsOf(form);
  const kind = name.replace(/-reference$/, "");
  const nullable = fields.nullable === "true";
  if (kind === "uri" || kind === "collection") return new Reference(kind, undefined, nullable);
  if (!Object.hasOwn(REFERENCE_KINDS, kind))
    throw new CoppiceError("XDMP-ARG", `${quote(name)} is not a supported cts:reference`);
  const namespaces = ["", "parent-", "latitude-", "longitude-"].map((prefix) => [
    `${prefix}namespace-uri`,
    "",
  ]);
  const entry = { ...(Object.fromEntries(namespaces) as Fields), localname: fields.property, ...fields };
  const wanted = {
    source: sourceOf(REFERENCE_KINDS[kind as IndexKind], entry),
    type: indexType(fields["scalar-type"], kind),
    collation: fields.collation,
    coordinateSystem: fields["coordinate-system"],
  };
  return new Reference(kind as IndexKind, wanted, nullable);
}

/** The type that an option or a field names. By default, a geospatial reference is to points. */
export function indexType(name: string | undefined, kind: string): WantedIndex["type"] {
  if (name === undefined) return kind.startsWith("geospatial") ? "point" : undefined;
  const type = name as IndexDefinition["type"];
  if (isGeospatial(type) || SCALAR_TYPES.includes(type)) return type;
  throw new CoppiceError("XDMP-OPTION", `An index cannot have the type ${quote(name)}`);
}

function partsOf(form: Item): [name: string, fields: Partial<Fields>] {
  if (form instanceof XNode) {
    const node = new XNode(form.table, contentRow(form.table, form.row));
    if (node.kind !== ELEMENT) return partsOf(typedValue(node.table, node.row) ?? "");
    const fields = childElements(node);
    return [
      localOf(node.name),
      Object.fromEntries(fields.map((field) => [localOf(field.name), field.stringValue()])),
    ];
  }
  const [name = stringOf(form), [inner] = []] =
    form instanceof MutableMap ? ([...form.entries].at(0) ?? []) : [];
  const entries = inner instanceof MutableMap ? [...inner.entries] : [];
  return [
    hyphenated(name),
    Object.fromEntries(
      entries.map(([key, value]) => [hyphenated(key.replace("URI", "Uri")), value.map(stringOf).join("")]),
    ),
  ];
}
