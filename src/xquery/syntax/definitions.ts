// The second part of a prolog: variables, functions, the context item and options.
import { PARAMETER_NAMES } from "../../formats/serialize/parameters.ts";
import { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { FN_NAMESPACE, OUTPUT_NAMESPACE, XDMP_NAMESPACE, XQUERY_NAMESPACE } from "../../model/namespaces.ts";
import { isVisibility, parseAnnotations, RESERVED_NAMESPACES } from "./annotations.ts";
import type { Annotation } from "./declarations.ts";
import { parseEnclosed, parseSingle } from "./expressions.ts";
import { parseString } from "./literals.ts";
import { expandName, parseName } from "./names.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Parser } from "./parser.ts";
import { parseParameters, scanFunctionName } from "./primaries.ts";
import type { Prolog } from "./prolog.ts";
import { suggestion } from "../../model/suggestion.ts";
import { emptySequence } from "./build.ts";
import type { Expr } from "./tree.ts";
import { parseItemType, parseTypeDeclaration } from "./types.ts";
import { UPDATING } from "./update-names.ts";
import { parseTypedVariable } from "./variables.ts";

const PRIVATE: Annotation = { name: new QName(XQUERY_NAMESPACE, "private"), values: [] };

const OUTPUT_OPTIONS: readonly string[] = [...PARAMETER_NAMES, "parameter-document"];

const XDMP_OPTIONS = ["mapping", "update", "commit", "transaction-mode", "output"];

export function startsDefinition(parser: Parser, token: string): boolean {
  return (
    ["%", "variable", "function", "updating", "context", "option"].includes(token) ||
    (parser.isMarkLogic && token === "private")
  );
}

/** What follows `declare`. */
export function parseDefinition(prolog: Prolog, location: Location): void {
  const { parser, context } = prolog;
  if (parser.takeKeyword("option")) return parseOption(prolog, location);
  if (parser.takeKeyword("context")) return parseContextItem(prolog, location);
  const annotations = parseAnnotations(parser);
  if (parser.isMarkLogic && parser.takeKeyword("private"))
    annotations.push(PRIVATE, ...parseAnnotations(parser));
  const isUpdating = parser.takeKeyword("updating");
  if (isUpdating) annotations.push(UPDATING);
  const isFunction = parser.expectOneOf("function", ...(isUpdating ? [] : ["variable"])) === "function";
  const visibilities = annotations.filter(isVisibility);
  if (visibilities.length > 1) {
    parser.report(isFunction ? "XQST0106" : "XQST0116", "Only one %public or %private is allowed.", location);
  }
  const common = { annotations, isPrivate: visibilities[0]?.name.local === "private", location, context };
  if (isFunction) {
    const name = parseFunctionName(prolog);
    const parameters = parseParameters(parser);
    const returnType = parseTypeDeclaration(parser);
    if (isUpdating && returnType)
      parser.report("XUST0028", `The updating function ${name} cannot have a result type.`, location);
    prolog.functions.push({
      ...common,
      name,
      parameters,
      returnType,
      body: parseBody(parser, name, location),
    });
  } else {
    const variable = { ...parseTypedVariable(parser), global: true };
    // MarkLogic's libraries declare variables with no prefix.
    if (!parser.isMarkLogic || variable.name.namespace !== "")
      requireModuleNamespace(prolog, variable.name, location);
    prolog.variables.push({ ...common, variable, ...parseValue(parser) });
  }
}

function parseFunctionName(prolog: Prolog): QName {
  const { parser, namespace } = prolog;
  const written = scanFunctionName(parser);
  const { location } = written;
  const { defaultFunctionNamespace } = parser.context;
  const landsInModule =
    parser.isMarkLogic && namespace !== undefined && defaultFunctionNamespace === FN_NAMESPACE;
  const name = expandName(parser, written, landsInModule ? namespace : defaultFunctionNamespace);
  if (name.namespace === "")
    parser.report("XQST0060", `The function ${name} must be in a namespace.`, location);
  if (RESERVED_NAMESPACES.has(name.namespace)) {
    parser.report(
      "XQST0045",
      `The function ${name} is in a reserved namespace. Name it local:${name.local}.`,
      location,
    );
  }
  requireModuleNamespace(prolog, name, location);
  return name;
}

function parseBody(parser: Parser, name: QName, location: Location): Expr {
  if (!parser.takeKeyword("external")) return parseEnclosed(parser);
  parser.report("XPST0017", `${name} is external, and external functions are not supported.`, location);
  return emptySequence(location);
}

function requireModuleNamespace({ parser, namespace }: Prolog, name: QName, location: Location): void {
  if (namespace === undefined || name.namespace === namespace) return;
  parser.report("XQST0048", `${name} is not in the module's namespace, ${namespace}.`, location);
}

function parseValue(parser: Parser): { external: boolean; value?: Expr } {
  const external = parser.takeKeyword("external");
  if (parser.take(":=")) return { external, value: parseSingle(parser) };
  if (!external) throw parser.expected('":=" or "external"');
  return { external };
}

function parseContextItem(prolog: Prolog, location: Location): void {
  const { parser } = prolog;
  parser.expectKeyword("item");
  prolog.once("the context item", "XQST0099", location);
  const type = parser.takeKeyword("as")
    ? { item: parseItemType(parser), occurrence: "" as const }
    : undefined;
  prolog.contextItem = { type, location, ...parseValue(parser) };
  if (prolog.namespace !== undefined && prolog.contextItem.value) {
    parser.report("XQST0113", "A library module cannot give the context item a value.", location);
  }
}

function parseOption(prolog: Prolog, location: Location): void {
  const { parser, context } = prolog;
  const name = parseName(parser, XQUERY_NAMESPACE);
  const value = parseString(parser);
  prolog.options.push({ name, value });
  if (name.namespace === OUTPUT_NAMESPACE) checkOutputOption(prolog, name, location);
  if (name.namespace === XQUERY_NAMESPACE && name.local === "require-feature")
    checkFeatures(parser, value, location);
  if (name.namespace !== XDMP_NAMESPACE) return;
  // MarkLogic has more options than these, which change nothing here. So only a near miss is refused.
  const hint = XDMP_OPTIONS.includes(name.local) ? "" : suggestion(name.local, XDMP_OPTIONS);
  if (hint) parser.report("XDMP-OPTION", `There is no option ${name}.${hint}`, location);
  if (name.local !== "mapping") return;
  if (value !== "true" && value !== "false")
    parser.report("XDMP-OPTION", `${name} is "true" or "false".`, location);
  context.functionMapping = value === "true";
}

function checkFeatures(parser: Parser, names: string, location: Location): void {
  const features = names.split(/\s+/);
  if (features.includes("schema-aware")) parser.report("XQST0120", needsSchemas("This module"), location);
  if (features.includes("static-typing"))
    parser.report(
      "XQST0120",
      "Static typing is out of scope: types are checked as the query runs.",
      location,
    );
}

function checkOutputOption(prolog: Prolog, { local }: QName, location: Location): void {
  const { parser } = prolog;
  if (prolog.namespace !== undefined)
    parser.report("XQST0108", "A library module cannot declare output options.", location);
  if (!OUTPUT_OPTIONS.includes(local)) {
    parser.report(
      "XQST0109",
      `There is no output option ${local}.${suggestion(local, OUTPUT_OPTIONS)}`,
      location,
    );
  }
  prolog.once(`the output option ${local}`, "XQST0110", location);
}
