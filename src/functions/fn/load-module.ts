import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { ANY_ITEM, ANY_SEQUENCE, atomicType, type SequenceType } from "../../model/sequence-type.ts";
import { typeMismatch } from "../../model/types/convert.ts";
import { matchesSequence } from "../../model/types/match.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { Program, RunInput } from "../../xquery/program.ts";
import type { Module } from "../../xquery/syntax/declarations.ts";
import { parseModules } from "../../xquery/syntax/modules.ts";
import { option } from "../options.ts";
import { stringLiteral } from "../../model/string-literal.ts";

const LATEST_VERSION = 3.1;
const VALUES_BY_NAME: SequenceType = {
  item: { kind: "map", entry: { key: "xs:QName", value: ANY_SEQUENCE } },
  occurrence: "",
};

export const loadModuleFunctions = [
  builtin({
    signature: "fn:load-xquery-module($namespace as xs:string, $options as map(*)) as map(*)",
    optional: 1,
    effects: ["non-deterministic"],
    doc: 'Loads a library as an import would, and returns a map of its public "functions" and "variables".',
    run: (context, namespace: string, options?: XMap) => {
      if (namespace === "") throw new CoppiceError("FOQM0001", "The namespace of a module cannot be empty");
      checkOptions(options);
      const hints = option(options, "location-hints", atomicType("xs:string", "*")) ?? [];
      const prolog = importOf(namespace, hints.map(String));
      const libraries = compileImport(context, `${prolog} ()`)
        .modules.flatMap(({ text, uri }) => parseModules(text, { uri, dialect: context.dialect }))
        .filter((library) => library.namespace === namespace);
      return run(context, context.compile(prolog + exportsOf(libraries)), inputOf(options, libraries));
    },
  }),
];

function checkOptions(options: XMap | undefined): void {
  option(options, "vendor-options", VALUES_BY_NAME);
  const version = String(option(options, "xquery-version", atomicType("xs:decimal"))?.[0] ?? LATEST_VERSION);
  if (Number(version) > LATEST_VERSION)
    throw new CoppiceError("FOQM0006", `XQuery ${version} is not supported`);
}

function importOf(namespace: string, hints: readonly string[]): string {
  const locations = hints.length === 0 ? "" : `at ${hints.map(stringLiteral).join(", ")}`;
  return `xquery version "3.1"; import module namespace library = ${stringLiteral(namespace)} ${locations};`;
}

function compileImport(context: CallContext, source: string): Program {
  try {
    return context.compile(source);
  } catch (cause) {
    if (!(cause instanceof CoppiceError)) throw cause;
    const code = cause.code === "XQST0059" ? "FOQM0002" : "FOQM0003";
    throw new CoppiceError(code, `The module cannot be loaded (${cause.code}): ${cause.message}`, { cause });
  }
}

/** An expression for the result. It takes only names from the libraries, and those have been parsed. */
function exportsOf(libraries: readonly Module[]): string {
  const arities = new Map<string, string[]>();
  for (const { name, parameters, isPrivate } of libraries.flatMap(({ functions }) => functions)) {
    const entry = `${parameters.length}: library:${name.local}#${parameters.length}`;
    if (!isPrivate) arities.set(name.local, [...(arities.get(name.local) ?? []), entry]);
  }
  const functions = Array.from(
    arities,
    ([local, entries]) => `xs:QName("library:${local}"): map {${entries.join()}}`,
  );
  const variables = libraries
    .flatMap((library) => library.variables)
    .filter(({ isPrivate }) => !isPrivate)
    .map(({ variable: { name } }) => `xs:QName("library:${name.local}"): $library:${name.local}`);
  return `map {"functions": map {${functions.join()}}, "variables": map {${variables.join()}}}`;
}

function inputOf(options: XMap | undefined, libraries: readonly Module[]): RunInput {
  const contextItem = option(options, "context-item", { item: ANY_ITEM, occurrence: "?" })?.at(0);
  const [supplied = XMap.EMPTY] = (option(options, "variables", VALUES_BY_NAME) ?? []) as XMap[];
  for (const { variable, external } of libraries.flatMap(({ variables }) => variables)) {
    const value = external ? supplied.get(variable.name) : undefined;
    if (value && variable.type && !matchesSequence(value, variable.type)) {
      throw typeMismatch(value, variable.type, `the value of $${String(variable.name)}`, "FOQM0005");
    }
  }
  const variables = new Map(supplied.entries().map(([name, value]) => [(name as QName).clarkName, value]));
  return { contextItem, variables };
}

function run({ documents, services, now }: CallContext, program: Program, input: RunInput): Item {
  const results: Item[] = [];
  program.statements[0].run({ documents, services, now }, input, (item) => results.push(item));
  return results[0];
}
