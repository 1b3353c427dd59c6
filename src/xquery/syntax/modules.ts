import { CoppiceError } from "../../model/errors.ts";
import { suggestion } from "../../model/suggestion.ts";
import type { Module } from "./declarations.ts";
import { parseDefinition, startsDefinition } from "./definitions.ts";
import { parseExpr } from "./expressions.ts";
import { parseImport, parsePrefix } from "./imports.ts";
import { parseString, parseUri } from "./literals.ts";
import { Parser } from "./parser.ts";
import { Prolog } from "./prolog.ts";
import { resolveDefaultCollation, SETTERS } from "./setters.ts";
import { type ContextDefaults, type Dialect, initialContext, isDialect } from "./static-context.ts";

const ENCODING_NAME = /^[A-Za-z][\w.-]*$/;

/** A library module, or the statements of a main module, with variables and functions still unresolved. */
export function parseModules(text: string, defaults: ContextDefaults): Module[] {
  const parser = new Parser(text, initialContext(defaults));
  const dialect = takeVersion(parser) ?? parser.context.dialect;
  const modules: Module[] = [];
  do {
    if (modules.length > 0) requireSameVersion(parser, dialect);
    parser.context = initialContext({ ...defaults, dialect });
    parser.skipsNoBreakSpace = parser.isMarkLogic;
    modules.push(parseModule(parser, modules.length === 0));
  } while (parser.isMarkLogic && modules[0].body && parser.take(";") && !parser.atEnd());
  parser.finish();
  return modules;
}

function takeVersion(parser: Parser): Dialect | undefined {
  if (parser.peekWord() !== "xquery" || !["version", "encoding"].includes(parser.peekAfterWord()))
    return undefined;
  const location = parser.location();
  parser.expectKeyword("xquery");
  const version = parser.takeKeyword("version") ? parseString(parser) : undefined;
  if (version === "0.9-ml") {
    throw new CoppiceError(
      "XQST0031",
      'The dialect "0.9-ml" is not supported. Convert the module to "1.0-ml".',
      { location },
    );
  }
  if (parser.takeKeyword("encoding") && !ENCODING_NAME.test(parseString(parser))) {
    parser.report("XQST0087", "This is not the name of an encoding.", location);
  }
  parser.expect(";");
  if (version === undefined || isDialect(version)) return version;
  const message = `The version ${JSON.stringify(version)} is not supported. Use "1.0-ml", "1.0", "3.0" or "3.1".`;
  throw new CoppiceError("XQST0031", message, { location });
}

function requireSameVersion(parser: Parser, dialect: Dialect): void {
  const location = parser.location();
  if ((takeVersion(parser) ?? dialect) === dialect) return;
  throw new CoppiceError(
    "XDMP-XQUERYVERSIONSWITCH",
    `Every statement must have the first one's version, ${dialect}.`,
    { location },
  );
}

function parseModule(parser: Parser, mayBeLibrary: boolean): Module {
  const prolog = new Prolog(parser);
  if (mayBeLibrary && parser.peekWord() === "module" && parser.peekAfterWord() === "namespace")
    parseModuleDeclaration(prolog);
  parseDeclarations(prolog);
  const { context, namespace, imports, variables, functions, contextItem } = prolog;
  if (namespace !== undefined && !parser.atEnd())
    throw parser.expected("a declaration, as this is a library module");
  const bodyStart = parser.location();
  const body = namespace === undefined ? parseExpr(parser) : undefined;
  return { context, namespace, imports, variables, functions, contextItem, body, bodyStart };
}

function parseModuleDeclaration(prolog: Prolog): void {
  const { parser } = prolog;
  const location = parser.location();
  parser.expectKeyword("module");
  parser.expectKeyword("namespace");
  const prefix = parsePrefix(parser);
  const namespace = parseUri(parser);
  parser.expect(";");
  if (namespace === "") parser.report("XQST0088", "A module's namespace cannot be empty.", location);
  prolog.namespace = namespace;
  prolog.bindPrefix(prefix, namespace, location);
  if (parser.isMarkLogic) prolog.context.defaultFunctionNamespace = namespace;
}

function parseDeclarations(prolog: Prolog): void {
  const { parser } = prolog;
  for (;;) {
    while (takeSetter(prolog)) parser.expect(";");
    resolveDefaultCollation(prolog);
    while (takeDefinition(prolog)) parser.expect(";");
    if (!atSetter(parser)) return rejectMisspeltDeclaration(parser);
    if (!parser.isMarkLogic)
      throw parser.syntaxError("This must come before all variables, functions and options.");
  }
}

/** `declare` may be a path, so only a word that is nearly a keyword is taken for a slip. */
function rejectMisspeltDeclaration(parser: Parser): void {
  if (parser.peekWord() !== "declare") return;
  const word = parser.peekAfterWord();
  const hint =
    word.length > 4 && suggestion(word, [...SETTERS.keys(), "variable", "function", "option", "updating"]);
  if (hint) throw parser.syntaxError(`There is no declaration "declare ${word}".${hint}`);
}

function atSetter(parser: Parser): boolean {
  const keyword = parser.peekWord();
  if (keyword === "declare") return SETTERS.has(parser.peekAfterWord());
  return keyword === "import" && ["module", "schema", "stylesheet"].includes(parser.peekAfterWord());
}

function takeSetter(prolog: Prolog): boolean {
  const { parser } = prolog;
  if (!atSetter(parser)) return false;
  const location = parser.location();
  const parse =
    parser.expectOneOf("declare", "import") === "import"
      ? parseImport
      : SETTERS.get(parser.takeWord("a setting"));
  parse?.(prolog, location);
  return true;
}

function takeDefinition(prolog: Prolog): boolean {
  const { parser } = prolog;
  if (parser.peekWord() !== "declare" || !startsDefinition(parser, parser.peekAfterWord())) return false;
  const location = parser.location();
  parser.expectKeyword("declare");
  parseDefinition(prolog, location);
  return true;
}
