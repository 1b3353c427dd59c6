import type { Snapshot } from "../database/snapshot.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import { fieldsOf } from "./fields.ts";
import { counted, every, none, some } from "./logic.ts";
import type { Compiler, Matcher } from "./matcher.ts";
import { ALL_TEXT, attributeText, Names, ownText } from "./names.ts";
import { near, notIn } from "./proximity.ts";
import { rangeMatcher } from "./ranges.ts";
import { atUris, below, byContent, byProperties, collected, within } from "./scopes.ts";
import { attributeValues, namedValues, valueMatcher } from "./values.ts";
import { wordMatcher } from "./words.ts";
import { withTerm } from "./term-queries.ts";

/** The snapshot gives the configuration: text defaults, fields, and range and geospatial indexes. */
export function compileQuery(query: CtsQuery, snapshot: Snapshot | undefined): Matcher {
  const matcher = matcherOf(query, { snapshot, compile: (part) => compileQuery(part, snapshot) });
  const [fewest, most] = [query.setting("min-occurs"), query.setting("max-occurs")];
  return (fewest ?? most) ? counted(matcher, Number(fewest ?? 1), Number(most ?? Infinity)) : matcher;
}

function matcherOf(query: CtsQuery, compiler: Compiler): Matcher {
  const parts = query.queries().map(compiler.compile);
  const [first] = parts;
  const [second] = query.queries("second").map(compiler.compile);
  const ordered = query.has("ordered");
  switch (query.kind) {
    case "true":
    case "and":
      return ordered ? near(parts, { least: 0, most: Infinity, ordered }) : every(parts);
    case "false":
    case "or":
      return some(parts);
    case "not":
      return none(first);
    case "and-not":
      return every([first, none(second)]);
    case "not-in":
      return notIn(first, second);
    case "boost":
      return { ...first, terms: [...first.terms, ...second.terms] };
    case "near": {
      const most = Math.max(0, Math.round(query.number("distance")));
      return near(parts, { least: Number(query.setting("minimum-distance") ?? 0), most, ordered });
    }
    case "element":
    case "json-property-scope":
      return within(Names.of(query), first);
    case "document-fragment":
      return byContent(first);
    case "properties-fragment":
      return byProperties(first);
    case "document":
      return atUris(query.strings("names"));
    case "collection":
      return collected(query.strings("names"));
    case "term":
      return some(query.get("values").map(withTerm));
    case "directory":
      return below(query.strings("names"), query.strings("depth")[0]);
    default:
      return leafMatcher(query, compiler);
  }
}

function leafMatcher(query: CtsQuery, compiler: Compiler): Matcher {
  switch (query.kind) {
    case "word":
      return wordMatcher(query, ALL_TEXT, compiler);
    case "element-word":
    case "json-property-word":
      return wordMatcher(query, ownText(Names.of(query)), compiler);
    case "element-attribute-word":
      return wordMatcher(query, attributeText(Names.of(query), Names.of(query, "inner")), compiler);
    case "field-word":
      return some(
        fieldsOf(query.strings("names"), compiler).map(({ text, weight }) =>
          wordMatcher(query, text, compiler, weight),
        ),
      );
    case "element-value":
    case "json-property-value":
      return valueMatcher(query, namedValues(query), compiler);
    case "element-attribute-value":
      return valueMatcher(query, attributeValues(query), compiler);
    case "field-value":
      return some(
        fieldsOf(query.strings("names"), compiler).map(({ values }) => valueMatcher(query, values, compiler)),
      );
    default:
      return rangeMatcher(query, compiler);
  }
}
