import { trimWhitespace } from "../../model/atomic/lexical.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import { hyphenated } from "../../model/name-case.ts";
import { childElements } from "../../model/nodes/children.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { requireKnownOptions } from "../../model/options.ts";
import { describeItem } from "../../model/types/describe.ts";

/** Reads an options element, or a map whose keys may be in camel case, by hyphenated names. */
export function readOptions(options: Item | undefined): Map<string, string> {
  if (options === undefined) return new Map();
  if (options instanceof MutableMap) {
    return new Map(
      Array.from(options.entries, ([key, value]) => [hyphenated(key), value.map(stringOf).join(" ")]),
    );
  }
  if (!isNode(options) || options.kind !== ELEMENT) {
    throw new CoppiceError(
      "XPTY0004",
      `Options must be an element or a map:map, not ${describeItem(options)}`,
    );
  }
  const elements = childElements(options);
  return new Map(elements.map((element) => [localOf(element.name), trimWhitespace(element.stringValue())]));
}

export function readKnownOptions(options: Item | undefined, known: readonly string[]): Map<string, string> {
  const given = readOptions(options);
  requireKnownOptions(given.keys(), known);
  return given;
}
