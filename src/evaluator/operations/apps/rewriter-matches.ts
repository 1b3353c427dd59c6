// The match rules of a declarative rewriter.
import { mediaTypeOf } from "../../../formats/media-types.ts";
import { compileRegex } from "../../../functions/regex/compile.ts";
import { decodePath } from "../../../http/exchange.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { Rewriting } from "./rewriting.ts";

/** `$0`, `$1` and so on, and `$*`, for the rules within. */
export interface Captures {
  readonly groups: readonly string[];
  readonly all: readonly string[];
}

/** Nothing if it does not match. A rule that captures nothing passes on `outer`. */
type Match = (rule: XNode, rewriting: Rewriting, outer: Captures) => Captures | undefined;

export const MATCHES: Readonly<Record<string, Match>> = {
  "match-path": matchPath,
  "match-method": (rule, { request }, outer) =>
    words(rule, "any-of")?.includes(request.method) ? outer : undefined,
  "match-header": (rule, rewriting) => matchValues(rule, rewriting.header(attribute(rule, "name") ?? "")),
  "match-query-param": (rule, { query }) => matchValues(rule, query.getAll(attribute(rule, "name") ?? "")),
  "match-cookie": (rule, rewriting) => matchValues(rule, rewriting.cookie(attribute(rule, "name") ?? "")),
  "match-accept": (rule, rewriting) =>
    matchTypes(
      rule,
      rewriting.header("accept").flatMap((value) => value.split(",")),
    ),
  "match-content-type": (rule, rewriting) => matchTypes(rule, rewriting.header("content-type")),
  "match-string": (rule, rewriting, outer) =>
    matchPattern(rule, rewriting.expand(attribute(rule, "value") ?? "", outer)),
  "match-role": (rule, { user }, outer) => (holds(rule, (role) => user.roles.has(role)) ? outer : undefined),
  "match-execute-privilege": (rule, { user }, outer) =>
    holds(rule, (action) => user.has(action)) ? outer : undefined,
  "match-user": (rule, { user, server }, outer) => {
    const isDefault = server.authentication === "application-level" && user.name === server["default-user"];
    const fits =
      (attribute(rule, "name") ?? user.name) === user.name &&
      flag(rule, "default-user", isDefault) === isDefault;
    return fits && holds(rule, (name) => name === user.name) ? outer : undefined;
  },
};

export function attribute(rule: XNode, name: string): string | undefined {
  return rule.attributeValue("", name);
}

export function flag(rule: XNode, name: string, byDefault: boolean): boolean {
  return ["true", "1"].includes(attribute(rule, name) ?? String(byDefault));
}

function words(rule: XNode, name: string): string[] | undefined {
  return attribute(rule, name)?.trim().split(/\s+/);
}

function holds(rule: XNode, has: (name: string) => boolean): boolean {
  return (words(rule, "any-of")?.some(has) ?? true) && (words(rule, "all-of")?.every(has) ?? true);
}

function matchPath(rule: XNode, { path }: Rewriting): Captures | undefined {
  const fits = path.startsWith(attribute(rule, "prefix") ?? "") && holds(rule, (each) => each === path);
  const found = fits ? matchPattern(rule, path) : undefined;
  if (!found || !flag(rule, "uri-decode", true)) return found;
  return { groups: found.groups.map(decodePath), all: found.all.map(decodePath) };
}

function matchPattern(rule: XNode, text: string): Captures | undefined {
  const pattern = attribute(rule, "matches");
  if (pattern === undefined) return { groups: [text], all: [text] };
  const { native } = compileRegex(pattern, attribute(rule, "flags") ?? "");
  native.lastIndex = 0;
  const found = native.exec(text);
  return found
    ? { groups: Array.from(found, (group: string | undefined) => group ?? ""), all: [found[0]] }
    : undefined;
}

function matchValues(rule: XNode, values: readonly string[]): Captures | undefined {
  if (values.length > 1 && !flag(rule, "repeated", false))
    throw new CoppiceError(
      "XDMP-RWREPEATEDPARAM",
      `The request has ${attribute(rule, "name")} more than once`,
    );
  const found = values.flatMap(
    (value) => ((attribute(rule, "value") ?? value) === value && matchPattern(rule, value)) || [],
  );
  return found.length > 0 ? { groups: found[0].groups, all: found.flatMap(({ all }) => all) } : undefined;
}

function matchTypes(rule: XNode, given: readonly string[]): Captures | undefined {
  const all = given.map(mediaTypeOf).filter((type) => words(rule, "any-of")?.includes(type));
  return all.length > 0 ? { groups: [all.join(" ")], all } : undefined;
}
