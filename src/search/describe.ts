import { describeIndex, describeName } from "../index/columns/definition.ts";
import type { Query, Step } from "../index/query.ts";

/** What a query asks of the indexes, in plain words. Undefined if it asks nothing. */
export function describeQuery(query: Query, isNested = false): string | undefined {
  switch (query.kind) {
    case "and":
    case "or": {
      const all = query.queries.map((part) => describeQuery(part, true));
      const parts = [...new Set(all.filter((part) => part !== undefined))];
      if (query.kind === "or" && all.includes(undefined)) return undefined;
      if (parts.length < 2) return parts.at(0) ?? (query.kind === "or" ? "nothing" : undefined);
      return isNested ? `(${parts.join(` ${query.kind} `)})` : parts.join(` ${query.kind} `);
    }
    case "not": {
      const part = describeQuery(query.query, true);
      return part && `not ${part}`;
    }
    case "path":
    case "repeated-path":
      return `${query.kind}(/${query.steps.map(describeStep).join("/")})`;
    case "name":
    case "json-scalar":
      return `${query.kind}(${describeStep(query.step)})`;
    case "value":
      return `value(${describeStep(query.step)}, ${JSON.stringify(query.value)})`;
    case "word":
    case "word-prefix":
      return `${query.kind}(${JSON.stringify(Buffer.from(query.letters).toString())})`;
    case "uri":
    case "directory":
      return `${query.kind}(${JSON.stringify(query.uri)})`;
    case "collection":
      return `collection(${JSON.stringify(query.name)})`;
    case "term":
      return `term(${query.term})`;
    case "facet":
      return `has-${query.facet}()`;
    case "range":
      return describeIndex(query.index);
    case "same-node":
      return describeQuery({ kind: "and", queries: query.queries }, isNested);
    default:
      return undefined;
  }
}

export function describeStep(step: Step): string {
  return (step.attribute ? "@" : "") + describeName(step);
}
