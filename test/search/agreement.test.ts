// cts:search, cts:contains and a plain scan must agree, whatever the documents, the settings and the stands.
import fc from "fast-check";
import { expect, test } from "vitest";
import { TestDatabase } from "../database/harness.ts";
import { run, store } from "../xquery/planner/database.ts";

const oneOf = <const Value>(...values: Value[]) => fc.constantFrom(...values);

const WORDS = [
  "cat",
  "Cat",
  "cats",
  "ran",
  "run",
  "café",
  "cafe",
  "internationalization",
  "international",
  "雪",
  "½",
];
const word = oneOf(...WORDS);
const text = fc
  .array(fc.tuple(word, oneOf(" ", " ", ", ", "-")), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.flat().slice(0, -1).join(""));
const name = oneOf("a", "b");
const number = fc.integer({ min: 0, max: 4 });

const { element } = fc.letrec<{ element: string }>((tie) => ({
  element: fc
    .tuple(
      name,
      oneOf("", ` k="cat"`, ` k="Ran cats"`),
      fc.option(fc.tuple(number, number), { nil: undefined }),
      fc.array(
        fc.oneof(
          { maxDepth: 3 },
          text,
          number.map((n) => `<n>${n}</n>`),
          oneOf("<!-- -->"),
          tie("element"),
        ),
        { maxLength: 3 },
      ),
    )
    .map(([tag, key, point, content]) => {
      const place = point ? ` lat="${point[0]}" lon="${point[1]}"` : "";
      return `<${tag}${key}${place}>${content.join("")}</${tag}>`;
    }),
}));
const json = fc
  .record(
    { a: fc.oneof(text, fc.array(text, { maxLength: 2 })), b: fc.record({ a: text, n: number }), n: number },
    { requiredKeys: [] },
  )
  .map((object) => JSON.stringify(object));
const document = fc.record({
  text: fc.oneof({ arbitrary: element, weight: 3 }, json),
  collections: fc.subarray(["red"]),
  directory: oneOf("/", "/d/"),
});

/** A query, and the same condition on the context item in plain XQuery. */
interface Condition {
  readonly cts: string;
  readonly plain: string;
}

const TEXTS = "descendant-or-self::text()";
const PROLOG = `declare function local:words($text) {
  replace(normalize-unicode(lower-case($text), "NFKD"), "\\p{M}", "") ! replace(., "雪", " 雪 ")
    ! concat(" ", normalize-space(replace(., "[^a-z0-9雪]", " ")), " ")
};`;
const LOOSE = `("case-insensitive", "diacritic-insensitive", "punctuation-insensitive", "unstemmed")`;
const named = (tag: string) => `descendant-or-self::*[node-name() = xs:QName("${tag}")]`;

/** Where XQuery has no simple equivalent, the scan asks cts:contains about just this part. */
const opaque = (cts: string): Condition => ({ cts, plain: `cts:contains(., ${cts})` });
const options = fc
  .subarray(
    [
      "case-sensitive",
      "diacritic-sensitive",
      "punctuation-sensitive",
      "stemmed",
      "wildcarded",
      "min-occurs=2",
    ],
    { maxLength: 2 },
  )
  .map((chosen) => `(${chosen.map((option) => `"${option}"`).join(", ")})`);
const pattern = fc.oneof(word, text, oneOf("ca*", "c?t", "*n", "internat*", "*", "cat *"));

const leaf = fc.oneof(
  fc.oneof(word, text).map((phrase) => ({
    cts: `cts:word-query("${phrase}", ${LOOSE})`,
    plain: `exists(${TEXTS}[contains(local:words(.), local:words("${phrase}"))])`,
  })),
  fc.tuple(oneOf("<", ">=", "=", "!="), number).map(([operator, n]) => ({
    cts: `cts:element-range-query(xs:QName("n"), "${operator}", ${n})`,
    plain: `(${named("n")} ! number() ${operator} ${n})`,
  })),
  fc.tuple(number, number).map(([south, west]) => ({
    cts: `cts:element-attribute-pair-geospatial-query(xs:QName("a"), xs:QName("lat"), xs:QName("lon"), cts:box(${south}, ${west}, 9, 3.5))`,
    plain: `exists(${named("a")}[@lat >= ${south}][if (${west} < 4) then @lon >= ${west} and @lon < 4 else true()])`,
  })),
  oneOf(
    {
      cts: `cts:collection-query("red")`,
      plain: `(xdmp:document-get-collections(xdmp:node-uri(.)) = "red")`,
    },
    { cts: `cts:directory-query("/d/")`, plain: `starts-with(xdmp:node-uri(.), "/d/")` },
    { cts: `cts:document-query(("/1", "/d/2"))`, plain: `(xdmp:node-uri(.) = ("/1", "/d/2"))` },
    { cts: "cts:true-query()", plain: "true()" },
  ),
  fc
    .tuple(
      name.chain((tag) =>
        oneOf(
          "word-query(",
          `element-word-query(xs:QName("${tag}"), `,
          `element-value-query(xs:QName("${tag}"), `,
          `json-property-value-query("${tag}", `,
          `element-attribute-word-query(xs:QName("${tag}"), xs:QName("k"), `,
          `element-attribute-value-query(xs:QName("${tag}"), xs:QName("k"), `,
          `field-word-query("f", `,
          `field-value-query("f", `,
        ),
      ),
      pattern,
      options,
    )
    .map(([start, wanted, chosen]) => opaque(`cts:${start}"${wanted}", ${chosen})`)),
  number.map((n) => opaque(`cts:json-property-value-query("n", ${n})`)),
);

const { condition } = fc.letrec<{ condition: Condition }>((tie) => {
  const two = fc.tuple(tie("condition"), tie("condition"));
  return {
    condition: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: leaf, weight: 3 },
      tie("condition").map(({ cts, plain }) => ({ cts: `cts:not-query(${cts})`, plain: `not(${plain})` })),
      fc.tuple(oneOf("and", "or"), two).map(([kind, [a, b]]) => ({
        cts: `cts:${kind}-query((${a.cts}, ${b.cts}))`,
        plain: `(${a.plain} ${kind} ${b.plain})`,
      })),
      fc
        .tuple(name, tie("condition"))
        .map(([tag, { cts }]) => opaque(`cts:element-query(xs:QName("${tag}"), ${cts})`)),
      two.map(([a, b]) => opaque(`cts:near-query((${a.cts}, ${b.cts}), 2)`)),
      two.map(([a, b]) => opaque(`cts:not-in-query(${a.cts}, ${b.cts})`)),
    ),
  };
});

const INDEXES = {
  "range-element-index": [{ localname: "n", "scalar-type": "int" }],
  "geospatial-element-attribute-pair-index": [
    { "parent-localname": "a", "latitude-localname": "lat", "longitude-localname": "lon" },
  ],
  field: [{ "field-name": "f", "field-path": [{ path: "//a" }], "excluded-element": [{ localname: "b" }] }],
};

/** Stores the documents in many commits, replacing some. Odd seeds merge, and add the indexes last. */
async function fill(database: TestDatabase, seed: number): Promise<void> {
  const settings = {
    ...INDEXES,
    "stemmed-searches": seed > 2 ? "basic" : "off",
    "three-character-searches": seed > 1,
  };
  if (seed % 2 === 0) await database.configure(settings);
  const samples = fc
    .sample(document, { seed, numRuns: 56 })
    .map((sample, index) => ({ ...sample, uri: sample.directory + (index % 40) }));
  for (let at = 0; at < samples.length; at += 7) await store(database, samples.slice(at, at + 7));
  if (seed % 2 === 0) return;
  await database.mergeAll();
  await database.configure(settings);
  if (seed === 1) await database.buildAll();
}

const IDENTIFY = `concat(xdmp:node-uri(.), "#", count(ancestor::node() | preceding::node()))`;

test.each([1, 2, 3, 4])("searches equal scans on random database %i", async (seed) => {
  const database = new TestDatabase();
  try {
    await fill(database, seed);
    let selective = 0;
    const agrees = fc.property(
      oneOf("doc()", "doc()", "/a", "//a", "//b[n]", "/*/*"),
      condition,
      (path, { cts, plain }) => {
        const list = (nodes: string, optimize: boolean) =>
          run(database, `${PROLOG} let $q := ${cts} return ${nodes} ! ${IDENTIFY}`, optimize);
        const scanned = list(`(${path})[${plain}]`, false);
        const searched = list(`cts:search(${path}, $q)/.`, true);
        expect(searched.text).toBe(scanned.text);
        expect(list(`(${path})[cts:contains(., $q)]`, true).text).toBe(scanned.text);

        const found = scanned.text.split(" ").filter(Boolean);
        const counts = run(
          database,
          `count(cts:search(${path}, ${cts})), xdmp:estimate(cts:search(${path}, ${cts}))`,
        );
        expect(counts.text).toBe(`${found.length} ${new Set(found.map((node) => node.split("#")[0])).size}`);
        if (found.length > 0 && searched.read < scanned.read) selective++;
      },
    );
    fc.assert(agrees, { seed, numRuns: Number(process.env.SEARCH_RUNS ?? 80) });
    expect(selective).toBeGreaterThan(20);
  } finally {
    await database.destroy();
  }
});
