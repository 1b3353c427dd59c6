import { beforeAll, describe, expect, test } from "vitest";
import { sharedServer } from "../support/server.ts";
import { CONSTRAINTS, CUSTOM, INDEXES, INSERT_BOOKS } from "./books.ts";

const server = sharedServer({
  args: ["--root", "."],
  files: { "custom.xqy": CUSTOM },
  configuration: [INDEXES],
});

const PROLOG = `import module namespace search = "http://marklogic.com/appservices/search"
  at "/MarkLogic/appservices/search/search.xqy";
  declare function local:found($response) { string-join($response/search:result/@uri ! replace(., "\\D", "")) };
  declare function local:marked($matches) {
    $matches ! string-join(node() ! (if (self::*) then "[" || . || "]" else string()))
  };`;

const options = (more = "") =>
  `<options xmlns="http://marklogic.com/appservices/search">${CONSTRAINTS}${more}</options>`;
const literal = (text: string) => `"${text.replaceAll('"', '""').replaceAll("&", "&amp;")}"`;
const run = async (body: string) => (await server.query(PROLOG + body)).join("|");
const failure = (body: string) =>
  run(`try { ${body} } catch ($e) { $e/error:code || ": " || $e/error:message }`);
const custom = (tag: string, name: string) => `<${tag} apply="${name}" ns="custom" at="/custom.xqy"/>`;
const BY_URI = '<sort-order direction="ascending"><document-order/></sort-order>';

beforeAll(() => server.query(INSERT_BOOKS));

describe("query text", () => {
  test.each([
    ["", "1234"],
    ["fox", "14"],
    ["fox dog", "1"],
    ["fox OR cat", "1234"],
    ["dog AND cat OR facts", "24"],
    ["dog (cat OR facts)", "2"],
    ["-dog", "34"],
    ['"lazy dog"', "1"],
    ['"dog lazy"', ""],
    ["quick NEAR/2 jumps", ""],
    ["quick NEAR jumps", "1"],
    ['dog NOT_IN "lazy dog"', "2"],
    ["dog BOOST cat", "12"],
    ["title:fox", "14"],
    ["title:(cats OR days)", "23"],
    ["-title:fox lang:en", "3"],
    ['by:"Ann Lee"', "13"],
    ["year GT 2005", "34"],
    ["year LE 1990 year GT -5", "12"],
    ["year:old", "12"],
    ["year:2010", "4"],
    ["added:week", "3"],
    ["shelf:fr", "2"],
    ["in:cat", "23"],
    ["note:signed", "4"],
    ['at:"[0, 0, 20, 20]"', "12"],
    ["sort:year", "3421"],
    ["cat sort:year", "32"],
    ["lazy:dog", ""],
    ['(fox "lazy', "1"],
    ["fox ) dog OR", "1"],
    ["fox - ()", "14"],
  ])("%s finds %s, however it is parsed", async (text, found) => {
    const outputs = ["schema-element(cts:query)", "search:query", "cts:annotated-query"];
    const searches = [
      `search:search(${literal(text)}, $o)`,
      ...outputs.map((output) => `search:resolve(search:parse(${literal(text)}, $o, "${output}"), $o)`),
    ];
    const answer = await run(
      `let $o := ${options(BY_URI)} return (${searches.join()}) ! (@total || ":" || local:found(.))`,
    );
    expect(answer.split("|")).toEqual(searches.map(() => `${found.length}:${found}`));
  });

  test.each(['a AND (title:b OR -"c d") year GT 5', "a NEAR/3 b BOOST c sort:year"])(
    "%s is unparsed",
    async (text) => {
      expect(
        await run(`search:unparse(search:parse(${literal(text)}, ${options()}, "cts:annotated-query"))`),
      ).toBe(text);
    },
  );

  test.each([
    ["title:a AND (year:2007 OR year:2008)", "year:2008", "title:a AND year:2007"],
    ['a -by:"Bo" (b OR c OR by:Bo)', "by:Bo", "a (b OR c)"],
    ["by:Bo", "by:Bo", ""],
  ])("%s without %s", async (text, unwanted, rest) => {
    expect(await run(`search:remove-constraint(${literal(text)}, ${literal(unwanted)}, ${options()})`)).toBe(
      rest,
    );
  });
});

describe("options", () => {
  const snippet = (settings: string) => `<transform-results apply="snippet">${settings}</transform-results>`;
  const extract = (selected: string, path: string) =>
    `<extract-document-data selected="${selected}"><extract-path>${path}</extract-path></extract-document-data>`;
  const facet = (name: string) => `$r/search:facet[@name = "${name}"]/* ! (@name || "=" || @count)`;
  const matches = "local:marked($r//search:match)";
  const extracted = "$r//search:extracted/node() ! replace(xdmp:quote(.), ' xmlns:search=\".*?\"', '')";

  test.each([
    ["", "", facet("by"), "Ann Lee=2|Bo=1|Cy=1"],
    ["dog", "", facet("year"), "old=2|new=1"],
    ["", "", facet("shelf"), "en=2|fr=1"],
    ["", "", facet("added"), "week=1"],
    ["", "", '$r/search:boxes/* ! string-join(@*, " ")', "2 10 10 12 14|1 50 50 50 50"],
    [
      "",
      "<return-facets>false</return-facets><return-results>0</return-results>",
      "$r/* ! local-name()",
      "qtext|metrics",
    ],
    ["", '<term><empty apply="no-results"/></term>', "string($r/@total)", "0"],
    [
      "Fox",
      "<term><term-option>case-sensitive</term-option><default ref='title'/></term>",
      "count($r/search:result)",
      "2",
    ],
    [
      "dog",
      '<additional-query>{ cts:collection-query("shelf/fr") }</additional-query>',
      "local:found($r)",
      "2",
    ],
    ["", `<page-length>2</page-length>${BY_URI}`, "local:found($r), string($r/@total)", "12|4"],
    [
      "",
      '<sort-order><element name="author"/></sort-order><sort-order direction="descending"><element name="year"/></sort-order>',
      "local:found($r)",
      "3124",
    ],
    [
      "dog",
      `<searchable-expression>fn:collection("shelf/fr")//p</searchable-expression>`,
      "$r/@total ! string(), $r/*/@path ! string()",
      '2|fn:doc("/b/2.xml")/book/p[1]|fn:doc("/b/2.xml")/book/p[2]',
    ],
    ["fox jumps", "", matches, "The Quick [Fox]|A quick brown [fox] [jumps] over the lazy dog."],
    ["jumps", snippet("<per-match-tokens>2</per-match-tokens>"), matches, "...fox [jumps] over..."],
    [
      "lazy fox",
      snippet('<preferred-matches><element name="p"/></preferred-matches><max-matches>1</max-matches>'),
      matches,
      "A quick brown [fox] jumps over the [lazy] dog.",
    ],
    ["jumps", snippet("<max-snippet-chars>16</max-snippet-chars>"), matches, "...fox [jumps] over..."],
    ["shelf:fr", "", matches, "Dog Days"],
    ["sleeps", '<transform-results apply="raw"/>', "$r/search:result/book/string(title)", "Cats"],
    ["facts", '<transform-results apply="metadata-snippet"/>', "$r//search:snippet/string(note)", "signed"],
    [
      "sleeps",
      custom("transform-results", "snippet") + custom("result-decorator", "decorate"),
      `${matches}, $r/*/@link ! string()`,
      "Cats|/show/b/3.xml",
    ],
    ["sleeps", extract("include", "//title | //year"), extracted, "<title>Cats</title>|<year>2020</year>"],
    [
      "jumps",
      extract("include-with-ancestors", "//b"),
      extracted,
      '<book lang="en"><p><b>fox</b></p></book>',
    ],
    [
      "facts",
      extract("exclude", "/about/tags | /title"),
      extracted,
      '{"author":"Cy", "year":2010, "about":{"tags":[], "new":true}}',
    ],
    ["facts", extract("include", "/about/new"), extracted, '[{"new":true}]'],
    [
      "sleeps",
      '<extract-metadata><qname elem-name="title"/><constraint-value ref="shelf"/></extract-metadata>',
      "$r//search:metadata/* ! string()",
      "Cats|en",
    ],
    ["cat", "<return-query>true</return-query>", "$r/search:query/* ! local-name()", "word-query"],
    [
      "dir:j",
      `<constraint name="dir"><custom facet="false">${custom("parse", "text")}</custom></constraint>`,
      "local:found($r)",
      "4",
    ],
    [
      "dir:b",
      `<constraint name="dir"><custom>${custom("parse", "tree") + custom("start-facet", "start") + custom("finish-facet", "finish")}</custom></constraint>`,
      facet("dir"),
      "all=3",
    ],
    [
      "facts|sleeps",
      `${BY_URI}<grammar><joiner strength="1" apply="infix" element="cts:or-query">|</joiner></grammar>`,
      "local:found($r)",
      "34",
    ],
  ])("%s with %s", async (text, more, shown, expected) => {
    const answer = await run(`let $r := search:search(${literal(text)}, ${options(more)}) return (${shown})`);
    expect(answer.replaceAll(", ", ",")).toBe(expected.replaceAll(", ", ","));
  });

  test.each([
    ["<forest>1</forest>", "SEARCH-UNSUPPORTED.*forest in options"],
    ["<return-similar>true</return-similar>", "SEARCH-UNSUPPORTED.*return-similar"],
    ['<values name="v"><aggregate udf="a"/></values>', "SEARCH-UNSUPPORTED.*udf"],
    ['<sort-order><element name="title"/></sort-order>', "XDMP-ELEMRIDXNOTFOUND"],
    ["<return-facets>maybe</return-facets>", "SEARCH-INVALARGS.*maybe"],
    ['<searchable-expression>/book[xdmp:log("x")]</searchable-expression>', "XDMP-UNDFUN"],
  ])("%s is refused, and reported", async (more, error) => {
    const code = await run(
      `try { search:search("a", ${options(more)}) } catch ($e) { string($e/error:format-string) }`,
    );
    expect(code).toMatch(new RegExp(error));
    expect(await run(`search:check-options(${options(more)}, true()) ! (@id || .)`)).toMatch(
      new RegExp(error),
    );
  });
});

test.each([
  [`search:check-options(${options()}, true()), search:check-options(search:get-default-options())`, ""],
  ['search:search("dog -(cat OR x) BOOST a", search:get-default-options()) ! local:found(.)', "1"],
  [`search:search("sort:year", ${options()}, 2, 2) ! local:found(.)`, "42"],
  ['search:estimate(search:parse("dog")), search:estimate(cts:word-query("cat"))', "2|2"],
  ['search:resolve-nodes(search:parse("sleeps"))/book/string(title)', "Cats"],
  ['search:unparse(search:parse("a (b OR -c)"))', "a AND (b OR -c)"],
  ['local:marked(search:snippet(<p>two terms</p>, search:parse("terms"))/*)', "two [terms]"],
  [
    `search:values("years", ${options()}, (), 4, 1990, 2, 2)/(* except search:metrics) ! string()`,
    "2005|2010|2020|2005",
  ],
  [
    `search:values("pairs", ${options()}, search:parse("cat", (), "search:query"))/search:tuple ! string()`,
    "Ann Lee/b/3.xml|Bo/b/2.xml",
  ],
  [`search:suggest("cat s", ${options()})`, "shelf:|sort:|sleeps"],
  [
    `search:suggest("-by:a", ${options()}), search:suggest("year:", ${options()})`,
    '-by:"Ann Lee"|year:old|year:new',
  ],
  [`search:suggest(("dog", "shelf:"), ${options()}, 1, (), 2)`, "shelf:en"],
])("%#", async (query, expected) => expect(await run(query)).toBe(expected));

describe("cts:parse", () => {
  const BINDINGS = `map:new((
    map:entry("by", cts:element-reference(xs:QName("author"))), map:entry("year", cts:element-reference(xs:QName("year"))),
    map:entry("at", cts:geospatial-element-reference(xs:QName("place"))), map:entry("in", cts:collection-reference()),
    map:entry("dir", function ($operator, $values, $options) { cts:directory-query($values ! ("/" || . || "/")) })))`;

  test.each([
    ["fox -dog", "4"],
    ["quick NEAR/2 fox AND dog", "1"],
    ["jumps NEAR[ordered] quick", ""],
    ["FOX[case-insensitive, weight=2]", "14"],
    ["by:ann", "13"],
    ["by=ann", ""],
    ['by = "Ann Lee"', "13"],
    ["year>=2010 OR year LT 1960", "234"],
    ["year EQ (1990 2020)", "13"],
    ["at:[40, 40, 60, 60]", "3"],
    ["in:other OR dir:x", "4"],
  ])("%s", async (text, found) => {
    const query = `cts:uris((), (), cts:parse(${literal(text)}, ${BINDINGS})) ! replace(., "\\D", "")`;
    expect(await run(`string-join(${query})`)).toBe(found);
  });

  test.each(["(a", "a AND", '"a', "a)", "(".repeat(600)])("%# is a syntax error", async (text) => {
    expect(await failure(`cts:parse(${literal(text)})`)).toMatch(/^XDMP-UNEXPECTED/);
  });

  test("JavaScript has it, and the library", async () => {
    const javascript = `const search = require("/MarkLogic/appservices/search/search");
      const query = cts.parse("t:fox", { t: (operator, values) => cts.jsonPropertyWordQuery("title", values) });
      [cts.estimate(query), search.estimate(cts.wordQuery("dog"))].join()`;
    expect(await (await server.fetch("/v1/eval", { form: { javascript } })).text()).toMatch(/\r\n2,2\r\n/);
  });
});
