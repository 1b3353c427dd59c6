import fc from "fast-check";
import { expect, test } from "vitest";
import { TestDatabase } from "../../database/harness.ts";
import { fill, oneOf, some } from "./arbitraries.ts";
import { run, scan, store } from "./database.ts";

const name = oneOf("a", "b", "c");
const text = oneOf("x", "X", "x y", "é", "e\u0301", "", "7", "7.0", "true");

const { element, object } = fc.letrec((tie) => ({
  element: fc
    .tuple(name, fc.oneof(oneOf(""), fill` ${name}="${text}"`), some(tie("content"), 3))
    .map(([tag, attribute, content]) => `<${tag}${attribute}>${content}</${tag}>`),
  content: fc.oneof({ maxDepth: 3 }, text, oneOf("<!--x-->"), { arbitrary: tie("element"), weight: 4 }),
  object: fc.dictionary(name, tie("value")),
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    oneOf(7, true, null),
    tie("object"),
    fc.array(tie("value"), { maxLength: 3 }),
  ),
}));

const document = fc.record({
  text: fc.oneof(
    element,
    element,
    fc.oneof(object, fc.array(object, { maxLength: 2 })).map((value) => JSON.stringify(value)),
  ),
  collections: fc.subarray(["red", "blue"]),
  directory: oneOf("/", "/d/", "/d/e/"),
});

const operand = fc.oneof(
  fill`"${text}"`,
  fill`<v>${text}</v>`,
  oneOf("$value", "$value", '("x", "7")', "()", "7"),
);

const rareStep = fc.oneof(
  oneOf("*", "text()", "node()", "..", ".", "(a | b)", "@*", "array-node()", "object-node()"),
  fill`${oneOf("descendant", "self", "parent", "ancestor", "following-sibling", "descendant-or-self")}::${name}`,
  fill`.//${name}`,
);

const { path, condition } = fc.letrec((tie) => ({
  step: fill`${fc.oneof({ arbitrary: name, weight: 6 }, fill`@${name}`, rareStep)}${tie("predicates")}`,
  predicates: fc.oneof(
    { maxDepth: 2 },
    oneOf(""),
    fill`[${tie("condition")}]`,
    fill`[${tie("condition")}][${tie("condition")}]`,
  ),
  path: fc.array(tie("step"), { minLength: 1, maxLength: 2 }).map((steps) => steps.join("/")),
  condition: fc.oneof(
    { maxDepth: 2 },
    name,
    tie("path"),
    fill`${oneOf("not", "empty", "exists")}(${tie("path")})`,
    fill`${tie("path")} ${oneOf("=", "=", "=", "!=", "eq")} ${operand}`,
    fill`${oneOf(".", "text()", "a/text()", "@a")} = ${operand}`,
    fill`not(${tie("condition")})`,
    fill`(${tie("condition")}) ${oneOf("and", "or")} (${tie("condition")})`,
    oneOf("1", "2", "last()", "position() > 1", "1 to 2", "/a/b", "//c", "count(a)"),
  ),
}));

const source = oneOf(
  "/",
  "/",
  "/",
  "//",
  'collection("red")/',
  "doc()/",
  'xdmp:directory("/d/", "infinity")/',
);
const selection = fc.oneof(
  fill`${source}${path}`,
  fill`(${source}${path})[${condition}]`,
  fill`(${source}${name})[${condition}]/${path}`,
  fill`collection()[${condition}]`,
);
const restriction = fc.oneof(
  fill`$n/${path}`,
  fill`not($n/${path})`,
  fill`$n/${path} = ${operand}`,
  fill`$n = ${operand}`,
);
const identify = 'concat(xdmp:node-uri($n), "#", count($n/(ancestor::node() | preceding::node())), name($n))';

const body = fc.oneof(
  fill`${oneOf("count", "exists", "not")}(${selection})`,
  fill`count(${selection})`,
  fill`for $n in ${selection} return ${oneOf(identify)}`,
  fill`for $n in ${selection} where ${restriction} return ${oneOf(identify)}`,
  fill`for $n at $i in ${selection} where ${restriction} return $i`,
);

const collation = oneOf("", "", "codepoint", "en/S1");
const query = fill`declare default collation "http://marklogic.com/collation/${collation}";
  for $value in ("${text}", <v>${text}</v>) return ${body}`;

test.each([1, 2, 3, 4])("indexed plans equal plain scans on random database %i", async (seed) => {
  const database = new TestDatabase();
  try {
    const samples = fc
      .sample(document, { seed, numRuns: 60 })
      .map((sample, index) => ({ ...sample, uri: sample.directory + index }))
      // Numbers make most comparisons with text fail, so half of the databases have none.
      .filter(({ text }) => seed % 2 === 0 || !/[:,[](7|true)/.test(text));
    await store(database, samples.slice(0, 30));
    await store(database, samples.slice(30));
    let narrowed = 0;
    const agrees = fc.property(query, (source) => {
      const scanned = scan(database, source);
      fc.pre(scanned !== undefined);
      const planned = run(database, source);
      expect(planned.text).toBe(scanned.text);
      if (planned.read < scanned.read) narrowed++;
    });
    fc.assert(agrees, { seed, numRuns: 150 });
    expect(narrowed).toBeGreaterThan(60);
  } finally {
    await database.destroy();
  }
});
