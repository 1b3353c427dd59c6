// The steps that run programs in other languages.
import { decodeText } from "../../formats/encoding.ts";
import { baseUri } from "../../functions/fn/accessors.ts";
import { runStylesheet } from "../../functions/xslt/stylesheets.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { UntypedAtomic } from "../../model/atomic/strings.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { compile, type ModuleLoader, type Statement } from "../../xquery/index.ts";
import { isInBase64 } from "../data.ts";
import type { Ports } from "../model.ts";
import { readFileResource } from "../resources.ts";
import { asDocument, rootElement } from "../trees.ts";
import { atSite } from "../xpath-functions.ts";
import { PIPELINE_FUNCTIONS } from "../xpath.ts";
import { OPTIONAL, type Step, type StepDefinition } from "./step.ts";

/** An inline query is the same document in every run, and so is compiled once. */
const queries = new WeakMap<XNode, Statement>();

const readFile = (uri: string): string => decodeText(readFileResource(uri, "XD0011").bytes, { uri });

const loadModules: ModuleLoader = (_, locations, importer) =>
  locations.map((location) => resolveUri(location, importer)).map((uri) => ({ uri, text: readFile(uri) }));

function compileQuery(document: XNode): Statement {
  const root = rootElement(document);
  const text = root.stringValue();
  const source = isInBase64(root) ? decodeText(Buffer.from(text, "base64")) : text;
  const { statements } = withStepCode(() =>
    compile(source, { functions: PIPELINE_FUNCTIONS, dialect: "3.1", uri: baseUri(root), loadModules }),
  );
  if (statements.length === 1 && !statements[0].isUpdate) return statements[0];
  throw new CoppiceError("XC0057", "The query cannot update the database: use ml:adhoc-query for that");
}

function withStepCode<Result>(compileQuery: () => Result): Result {
  try {
    return compileQuery();
  } catch (cause) {
    if (!(cause instanceof CoppiceError)) throw cause;
    throw new CoppiceError(
      "XD0030",
      `${cause.message} (${cause.code} in line ${cause.location?.line ?? 1} of the query)`,
      { cause },
    );
  }
}

function xquery(step: Step): XNode[] {
  const [query] = step.input("query");
  const statement = queries.get(query) ?? compileQuery(query);
  queries.set(query, statement);
  const variables = new Map(
    step.parameters().map(({ name, value }) => [name.clarkName, [new UntypedAtomic(value)]]),
  );
  const items: Item[] = [];
  atSite({ frame: step.frame, collection: step.input("source") }, () =>
    statement.run(step.environment.context, { variables, contextItem: step.source }, (item) =>
      items.push(item),
    ),
  );
  return items.map((item) => asDocument(item, "XC0057"));
}

function xslt(step: Step): Ports {
  const version = step.given("version") && step.choice("version", ["1.0", "2.0", "3.0"], "XC0038");
  if (version === "1.0" && step.input("source").length !== 1)
    throw new CoppiceError("XC0039", "XSLT 1.0 takes one source document");
  const name = (option: string): QName | undefined => step.given(option) && step.name(option);
  const job = {
    stylesheet: step.input("stylesheet")[0],
    source: step.source,
    parameters: step.parameters().map(({ name, value }) => [name, [new UntypedAtomic(value)]] as const),
    mode: name("initial-mode"),
    template: name("template-name"),
    outputBase: step.given("output-base-uri") && step.uri("output-base-uri"),
  };
  try {
    const { principal, secondary } = runStylesheet(job, step.environment.context.services, readFile);
    return new Map([
      ["result", principal],
      ["secondary", secondary],
    ]);
  } catch (cause) {
    const lacksStart = cause instanceof CoppiceError && ["XTDE0040", "XTDE0045"].includes(cause.code);
    throw lacksStart ? new CoppiceError("XC0056", cause.message, { cause }) : cause;
  }
}

export const languageSteps: StepDefinition[] = [
  {
    type: "p:xquery",
    inputs: ["source*", "query"],
    outputs: ["result*"],
    parameters: "primary",
    run: xquery,
  },
  {
    type: "p:xslt",
    inputs: ["source*", "stylesheet"],
    outputs: ["result*", "secondary*"],
    parameters: "primary",
    options: {
      "initial-mode": OPTIONAL,
      "template-name": OPTIONAL,
      "output-base-uri": OPTIONAL,
      version: OPTIONAL,
    },
    run: xslt,
  },
];
