// /MarkLogic/appservices/search/search.xqy, which only declares types and calls api.ts.

const OPTIONS = "options as element(search:options)?";
const count = (name: string): string => `${name} as xs:integer?`;
const PAGE = [OPTIONS, count("start"), count("page-length")];

/** Each function's result and parameters. Those after a `|` can be left out. */
const FUNCTIONS: Readonly<Record<string, readonly string[]>> = {
  search: ["element(search:response)", "qtext as xs:string*", "|", ...PAGE],
  resolve: ["element(search:response)", "query as item()?", "|", ...PAGE],
  "resolve-nodes": ["node()*", "query as item()?", "|", ...PAGE],
  estimate: ["xs:unsignedLong", "query as item()?", "|", OPTIONS],
  parse: ["item()", "qtext as xs:string*", "|", OPTIONS, "output as xs:string?"],
  unparse: ["xs:string", "query as element()", "|"],
  "remove-constraint": ["xs:string?", "qtext as xs:string", "ptext as xs:string", "|", OPTIONS],
  snippet: [
    "element(search:snippet)",
    "result as node()",
    "query as item()",
    "|",
    "options as element(search:transform-results)?",
  ],
  suggest: [
    "xs:string*",
    "qtext as xs:string*",
    "|",
    OPTIONS,
    ...["limit", "cursor-position", "focus"].map(count),
    "query as item()*",
  ],
  values: [
    "element(search:values-response)",
    "name as xs:string",
    OPTIONS,
    "|",
    "query as item()?",
    count("limit"),
    "start as xs:anyAtomicType?",
    ...["page-start", "page-length"].map(count),
  ],
  "check-options": [
    "element(search:report)*",
    "options as element(search:options)",
    "|",
    "strict as xs:boolean?",
  ],
  "get-default-options": ["element(search:options)", "|"],
};

export function searchLibrary(): string {
  const declarations = Object.entries(FUNCTIONS).flatMap(([name, [result, ...marked]]) => {
    const parameters = marked.filter((parameter) => parameter !== "|").map((parameter) => `$${parameter}`);
    return Array.from({ length: marked.length - marked.indexOf("|") }, (_, extra) => {
      const given = parameters.slice(0, marked.indexOf("|") + extra);
      const args = parameters.map((parameter, at) => (at < given.length ? parameter.split(" ")[0] : "()"));
      return `declare function search:${name}(${given.join(", ")}) as ${result} {
  xdmp:search-api(${[`"search:${name}"`, ...args].join(", ")})
};`;
    });
  });
  return `xquery version "1.0-ml";
module namespace search = "http://marklogic.com/appservices/search";
declare option xdmp:mapping "false";
${declarations.join("\n")}`;
}
