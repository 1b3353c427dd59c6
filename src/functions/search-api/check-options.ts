import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { bucketsOf } from "./buckets.ts";
import { selectionOf } from "./extract.ts";
import { readGrammar } from "./grammar.ts";
import { definitionOf, QueryOptions } from "./options.ts";
import { pathMatcher, searchablePath } from "./paths.ts";
import { queriesIn } from "./structured.ts";
import { invalid, Tag, unsupported } from "./tag.ts";
import { referenceOf, targetOf } from "./targets.ts";
import { GEO_KINDS, unknownParts } from "./vocabulary.ts";

const INDEXED = ["range", ...GEO_KINDS];

/** What is wrong with options. `isStrict` also asks that their indexes exist. */
export function optionErrors(context: CallContext, tag: Tag, isStrict: boolean): CoppiceError[] {
  const unknown = unknownParts(tag);
  if (unknown.length > 0) return unknown.map(unsupported);
  const check = (part: Tag): void => {
    const { name } = part;
    if (name === "options") new QueryOptions(context, part);
    else if (name === "grammar") readGrammar(part);
    else if (name === "constraint") definitionOf(part);
    else if (name === "additional-query" && isStrict) queriesIn(part, new QueryOptions(context, tag));
    else if (name === "extract-document-data") selectionOf(part);
    else if (name === "extract-path") pathMatcher(part);
    else if (name === "searchable-expression") searchablePath(context, part);
    else if (name === "word" || name === "value" || name === "container") targetOf(part);
    else if (name.startsWith("return-")) tag.flag(name, true);
    else if (
      INDEXED.includes(name) ||
      (name === "sort-order" && part.first("element", "json-property", "field", "path-index"))
    ) {
      if (isStrict) referenceOf(context, part);
      if (isStrict || part.get("type")) bucketsOf(context, part);
      targetOf(part);
    }
  };
  const everyPart = (part: Tag): Tag[] =>
    /^annotation$|-query$/.test(part.name) ? [part] : [part, ...part.tags.flatMap(everyPart)];
  return [...everyPart(tag).flatMap((part) => errorOf(() => check(part))), ...errorOf(() => checkNames(tag))];
}

function checkNames(options: Tag): void {
  for (const kinds of [
    ["constraint", "operator"],
    ["values", "tuples"],
  ]) {
    const seen = new Set<string>();
    for (const name of options.all(...kinds).map((tag) => tag.require("name"))) {
      if (seen.has(name)) throw invalid(`The options define ${quote(name)} twice`);
      seen.add(name);
    }
  }
}

function errorOf(check: () => void): CoppiceError[] {
  try {
    check();
    return [];
  } catch (error) {
    if (error instanceof CoppiceError) return [error];
    throw error;
  }
}

export function reportOf({ markLogicCode, message }: CoppiceError): Tag {
  return new Tag("report", [message], { id: markLogicCode });
}
