import { parseParameter, type SerializationParameters } from "../../formats/serialize/parameters.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import type { XMap } from "../../model/map.ts";
import { atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { quote } from "../../model/types/describe.ts";
import { option } from "../options.ts";
import { codePointLength } from "../text.ts";

const BOOLEAN = atomicType("xs:boolean", "?");
const STRING = atomicType("xs:string", "?");
const NAMES = atomicType("xs:QName", "*");
const METHOD = atomicType("xs:anyAtomicType", "?");
const CHARACTER_MAP: SequenceType = {
  item: { kind: "map", entry: { key: "xs:string", value: atomicType("xs:string") } },
  occurrence: "?",
};

const PARAMETER_TYPES: Readonly<Record<string, SequenceType>> = {
  "allow-duplicate-names": BOOLEAN,
  "byte-order-mark": BOOLEAN,
  "cdata-section-elements": NAMES,
  "doctype-public": STRING,
  "doctype-system": STRING,
  encoding: STRING,
  "escape-uri-attributes": BOOLEAN,
  "html-version": atomicType("xs:decimal", "?"),
  "include-content-type": BOOLEAN,
  indent: BOOLEAN,
  "item-separator": STRING,
  "json-node-output-method": METHOD,
  "media-type": STRING,
  method: METHOD,
  "normalization-form": STRING,
  "omit-xml-declaration": BOOLEAN,
  standalone: BOOLEAN,
  "suppress-indentation": NAMES,
  "undeclare-prefixes": BOOLEAN,
  version: STRING,
};

/** Reads the map form of fn:serialize's second argument. Keys that name no parameter are ignored. */
export function parametersFromMap(options: XMap): SerializationParameters {
  const characters = option(options, "use-character-maps", CHARACTER_MAP)?.at(0) as XMap | undefined;
  let parameters: SerializationParameters = { characterMap: characters && characterMapOf(characters) };
  for (const [name, type] of Object.entries(PARAMETER_TYPES)) {
    const value = option(options, name, type);
    if (value === undefined || value.length === 0) continue;
    parameters = {
      ...parameters,
      ...parseParameter(name, value.map(parameterText).join(" "), () => undefined),
    };
  }
  return parameters;
}

function parameterText(item: Item): string {
  return item instanceof QName && item.namespace !== "" ? item.expanded : String(item);
}

function characterMapOf(map: XMap): Map<string, string> {
  const entries = map.entries().map(([key, [replacement]]) => [String(key), String(replacement)] as const);
  for (const [key] of entries) {
    if (codePointLength(key) !== 1) {
      throw new CoppiceError("SEPM0016", `A character map's key must be one character, not ${quote(key)}`);
    }
  }
  return new Map(entries);
}
