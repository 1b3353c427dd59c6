import type { Location } from "../../model/errors.ts";
import { XML_NAMESPACE, XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import type {
  ContextItemDeclaration,
  FunctionDeclaration,
  ModuleImport,
  VariableDeclaration,
} from "./declarations.ts";
import type { Parser } from "./parser.ts";
import type { StaticContext } from "./static-context.ts";

/** What a module's prolog has declared so far. */
export class Prolog {
  readonly parser: Parser;
  /** The module's one context, which each declaration changes in place. */
  readonly context: { -readonly [Key in keyof StaticContext]: StaticContext[Key] };
  readonly imports: ModuleImport[] = [];
  readonly variables: VariableDeclaration[] = [];
  readonly functions: FunctionDeclaration[] = [];
  readonly options: StaticContext["options"][number][] = [];
  contextItem: ContextItemDeclaration | undefined;
  /** Of a library module. */
  namespace: string | undefined;
  /** As written: a later base URI can still change what it means. */
  collation: { readonly uri: string; readonly location: Location } | undefined;
  private readonly namespaces: Map<string, string>;
  private readonly declared = new Set<string>();

  constructor(parser: Parser) {
    this.parser = parser;
    this.context = parser.context;
    this.context.namespaces = this.namespaces = new Map(parser.context.namespaces);
    this.context.options = this.options;
  }

  /** Reports the error if this thing was declared before. */
  once(what: string, code: string, location: Location): void {
    if (this.declared.has(what)) this.parser.report(code, `The prolog declares ${what} twice.`, location);
    this.declared.add(what);
  }

  /** The prefix "" stands for the default element namespace. */
  bindPrefix(prefix: string, uri: string, location: Location): void {
    this.forbidReserved(prefix, uri, location);
    if (prefix !== "") this.once(`the prefix ${prefix}`, "XQST0033", location);
    if (uri === "") this.namespaces.delete(prefix);
    else this.namespaces.set(prefix, uri);
  }

  forbidReserved(prefix: string, uri: string, location: Location): void {
    if (prefix === "xml" || prefix === "xmlns" || uri === XML_NAMESPACE || uri === XMLNS_NAMESPACE) {
      this.parser.report(
        "XQST0070",
        "The prefixes xml and xmlns, and their namespaces, cannot be declared.",
        location,
      );
    }
  }
}
