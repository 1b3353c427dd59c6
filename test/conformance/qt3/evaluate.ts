import { builtins } from "../../../src/functions/index.ts";
import type { Item, Sequence } from "../../../src/model/item.ts";
import {
  compile,
  type CompileOptions,
  type DynamicContext,
  type RunInput,
  type Statement,
} from "../../../src/xquery/index.ts";
import { contentOf, named, type TestCase } from "./catalog.ts";
import { documentsOf, moduleLoaderOf, servicesOf, sourceDocument } from "./resources.ts";

export interface Evaluation {
  readonly items: Sequence;
  readonly statement: Statement;
}

/** The suite lets a runner put its own collation in place of this one. */
const CASE_BLIND = "http://www.w3.org/2010/09/qt-fots-catalog/collation/caseblind";
const OUR_CASE_BLIND = "http://www.w3.org/2013/collation/UCA?strength=secondary";

/** Runs a case's query, and the expressions in its assertions, in its environment. */
export class Environment {
  private readonly testCase: TestCase;
  private readonly options: CompileOptions;
  readonly context: DynamicContext;

  constructor(testCase: TestCase) {
    const baseUri =
      this.attributesOf("static-base-uri", testCase)[0]?.uri ?? testCase.test.attributes.file ?? testCase.url;
    this.testCase = testCase;
    this.options = {
      functions: builtins,
      dialect: "3.1",
      ...(baseUri === "#UNDEFINED" ? {} : { uri: testCase.url, baseUri }),
      namespaces: new Map(this.attributesOf("namespace").map(({ prefix, uri }) => [prefix, uri])),
    };
    this.context = { documents: documentsOf(testCase), services: servicesOf(testCase), now: Date.now() };
  }

  runQuery(): Evaluation {
    const query = this.decimalFormatDeclarations() + contentOf(this.testCase.test);
    const variables = this.variables();
    const declared = this.attributesOf("param").filter((param) => param.declared === "true");
    const options = {
      loadModules: moduleLoaderOf(this.testCase),
      collation: this.attributesOf("collation").find((collation) => collation.default === "true")?.uri,
      variables: [...variables.keys()].filter((name) => !declared.some((param) => param.name === name)),
    };
    const input = { variables, contextItem: this.contextItem() };
    return this.run(query.replaceAll(CASE_BLIND, OUR_CASE_BLIND), options, input);
  }

  /** Evaluates XPath, in which an ampersand in a string stands for itself. */
  evaluate(expression: string, values: Record<string, Sequence> = {}, contextItem?: Item): Sequence {
    const variables = new Map(Object.entries(values));
    const query = expression.replaceAll("&", "&amp;").replaceAll("\r", "&#13;");
    return this.run(query, { variables: [...variables.keys()] }, { variables, contextItem }).items;
  }

  private run(query: string, options: Partial<CompileOptions>, input: RunInput): Evaluation {
    const [statement] = compile(query, { ...this.options, ...options }).statements;
    const items: Item[] = [];
    statement.run(this.context, input, (item) => items.push(item));
    return { items, statement };
  }

  private attributesOf(name: string, { environment }: TestCase = this.testCase) {
    return named(environment, name).map((entry) => entry.attributes);
  }

  private variables(): Map<string, Sequence> {
    const variables = new Map<string, Sequence>();
    for (const { name, select } of this.attributesOf("param")) variables.set(name, this.evaluate(select));
    for (const source of named(this.testCase.environment, "source")) {
      const { role } = source.attributes;
      if (role?.startsWith("$")) variables.set(role.slice(1), [sourceDocument(source, this.testCase)]);
    }
    return variables;
  }

  private contextItem(): Item | undefined {
    const source = named(this.testCase.environment, "source").find(
      ({ attributes }) => attributes.role === ".",
    );
    if (source) return sourceDocument(source, this.testCase);
    return this.attributesOf("context-item").map(({ select }) => this.evaluate(select)[0])[0];
  }

  private decimalFormatDeclarations(): string {
    const declarations = this.attributesOf("decimal-format").map(({ name, ...properties }) => {
      const settings = Object.entries(properties).map(([property, value]) => `${property}="${value}"`);
      const format = name ? `decimal-format ${name.replace("{", "Q{")}` : "default decimal-format";
      return `declare ${format} ${settings.join(" ")};`;
    });
    return declarations.join("");
  }
}
