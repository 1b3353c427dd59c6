import fc from "fast-check";
import { expect, test } from "vitest";
import { TestDatabase } from "../../database/harness.ts";
import { fill, oneOf, some } from "./arbitraries.ts";
import { run, scan, store } from "./database.ts";

const COLLATIONS = ["", "codepoint", "en/S1"].map((name) => `http://marklogic.com/collation/${name}`);

/** Each name holds one kind of value, in spellings that the index types read differently. */
const KINDS = {
  n: {
    texts: ["7", "7.0", " 07 ", "-3", "0.1", "0.10000001", "16777217", "16777216", "12", "1e1"],
    odd: ["NaN", "INF", "9007199254740993"],
    types: ["int", "long", "float", "double", "decimal", "string"],
    casts: ["xs:double", "xs:decimal", "xs:float", "number"],
    operands: [
      "7",
      "0.1",
      "0.1e0",
      "xs:float(0.1)",
      "16777216",
      "9007199254740992",
      "(7, 12)",
      "number('x')",
      "'7'",
      "<v>7</v>",
      "()",
    ],
  },
  t: {
    texts: [
      "2031-03-09Z",
      "2031-03-09+13:00",
      "2031-03-09-09:00",
      "2031-03-08-11:00",
      "2031-03-10",
      "2030-01-01Z",
    ],
    odd: [" 2031-03-09Z "],
    types: ["date", "date", "string", "dateTime"],
    casts: ["xs:date"],
    operands: [
      "xs:date('2031-03-09Z')",
      "xs:date('2031-03-09+13:00')",
      "xs:date('2031-03-10')",
      "'2031-03-09Z'",
    ],
  },
  s: {
    texts: ["a", "A", "b", "B", "é", "e\u0301", "e", "", "7"],
    odd: ["a b"],
    types: ["string", "string", "string", "anyURI", "int"],
    casts: ["xs:string"],
    operands: ["'a'", "'B'", "'é'", "('A', 'e')", "<v>7</v>", "''"],
  },
};

const POINTS = [
  [-18, 178],
  [-14, -171],
  [-18, 150],
  [89.9, 20],
  [89.9, -160],
  [10.000001, 10],
  [10, 370],
  [95, 0],
];

function documents(hasOddities) {
  const text = (name) => oneOf(...KINDS[name].texts, ...(hasOddities ? KINDS[name].odd : []));
  const mostly = (part) => fc.oneof({ arbitrary: part, weight: hasOddities ? 4 : 1000 }, oneOf(""));
  const [n, t, s] = ["n", "t", "s"].map((name) => mostly(fill` ${oneOf(name)}="${text(name)}"`));
  const place = fc.oneof(
    { arbitrary: oneOf(...POINTS).map(([lat, lon]) => ` lat="${lat}" lon="${lon}"`), weight: 6 },
    oneOf(hasOddities ? ' lat="10"' : ""),
  );
  const children = fc
    .tuple(...["n", "t", "s"].map((name) => mostly(text(name).map((value) => `<${name}>${value}</${name}>`))))
    .map((parts) => parts.join(""));
  const record = (inner) => fill`<r${n}${t}${s}${place}>${children}${inner}</r>`;
  const plain = record(oneOf(""));
  const object = fc.record({
    n: fc.oneof(text("n"), oneOf(7, 0.1, 2 ** 53, null, [-3, 12])),
    t: text("t"),
    s: text("s"),
  });
  const odd = [
    fill`<f>${record(fc.oneof(plain, oneOf("<n>12</n>")))}<g>${plain}</g></f>`,
    fc.array(object, { maxLength: 3 }).map((r) => JSON.stringify({ f: { r } })),
  ];
  return fc.oneof(plain, fill`<f s="${text("s")}">${some(plain, 5)}</f>`, ...(hasOddities ? odd : []));
}

const settings = (name) =>
  fc
    .record({
      "scalar-type": oneOf(...KINDS[name].types),
      collation: oneOf(...COLLATIONS),
      "invalid-values": oneOf("ignore"),
    })
    .map((index) => (index["scalar-type"] === "string" ? index : { ...index, collation: "" }));
const forEachName = (place) =>
  fc.tuple(
    ...["n", "t", "s"].map((name) => fc.tuple(settings(name), place(name)).map(([a, b]) => ({ ...a, ...b }))),
  );

const configuration = fc.record({
  "range-element-index": forEachName((localname) => fc.constant({ localname })),
  "range-element-attribute-index": forEachName((localname) =>
    fc.constant({ localname, "parent-localname": "r" }),
  ),
  "range-path-index": forEachName((name) =>
    oneOf(`/f/r/${name}`, `r/@${name}`, `/r/@${name}`, `//f/@${name}`).map((path) => ({
      "path-expression": path,
    })),
  ),
  "geospatial-element-attribute-pair-index": fc.constant([
    {
      "parent-localname": "r",
      "latitude-localname": "lat",
      "longitude-localname": "lon",
      "invalid-values": "ignore",
    },
  ]),
});

const anyKind = (make) =>
  fc.oneof(...Object.entries(KINDS).map(([name, kind]) => make(oneOf(name, `@${name}`, `@${name}`), kind)));
const operator = oneOf("=", "!=", "<", "<=", ">", ">=", ">=", "eq", "lt");
const key = (from) =>
  anyKind((name, { casts }) =>
    fc.oneof(fill`${oneOf(from)}${name}`, fill`${oneOf(...casts)}(${oneOf(from)}${name})`),
  );

function condition(from) {
  const here = oneOf(from);
  const comparison = anyKind((name, { casts, operands }) => {
    const [path, operand] = [fill`${here}${name}`, oneOf(...operands)];
    return fc.oneof(
      fill`${path} ${operator} ${operand}`,
      fill`${operand} ${operator} ${path}`,
      fill`${oneOf(...casts)}(${path}) ${operator} ${operand}`,
      fc.tuple(path, operand, operand).map(([side, low, high]) => `${side} >= ${low} and ${side} < ${high}`),
    );
  });
  const center = oneOf("-16, 179", "90, 0", "10, 10");
  return fc.oneof(
    { arbitrary: comparison, weight: 6 },
    fill`${here}@lat ${operator} ${oneOf("10", "-14", "90")} and ${here}@lon ${operator} ${oneOf("10", "178")}`,
    fill`geo:distance(cts:point(${here}@lat, ${here}@lon), cts:point(${center})) <= ${oneOf("0", "10", "700")}`,
    oneOf(`${from}@n`, `not(${from}@t)`, `${from}@lat > 0`),
  );
}

const records = oneOf("/r", "/f/r", "/f/r", "//r", "/*/r", "/f//r", "xdmp:directory('/d/')/f/r");
const predicate = condition("");
const selection = fc.oneof(
  records,
  fill`${records}[${predicate}]`,
  fill`${records}[${predicate}]`,
  fill`${records}[${predicate}][${predicate}]`,
  fill`${oneOf("/f", "/f[@s != 'a']")}/r[${predicate}]${oneOf("", "[1]")}`,
  fill`/f[${condition("r/")}]/r`,
);
const identify = oneOf('concat(xdmp:node-uri($r), "#", count($r/(ancestor::node() | preceding::node())))');
const where = fc.oneof(oneOf(""), fill`where ${condition("$r/")}`);
const order = fill`${key("$r/")} ${oneOf("", "descending")} ${oneOf("empty least", "empty greatest")}`;

const body = fc.oneof(
  fill`${oneOf("count", "count", "exists")}(${selection})`,
  fill`for $r in ${selection} ${where} return ${identify}`,
  fill`(for $r in ${selection} ${where} order by ${order} return ${identify})[1 to ${oneOf("1", "4")}]`,
  fill`${oneOf("min", "max")}(${selection}/${key("")})`,
  fill`distinct-values(${selection}/${anyKind((name) => name)})`,
);
const query = fill`declare default collation "${oneOf(...COLLATIONS)}"; ${body}`;

test.each([1, 2, 3, 4, 5, 6])(
  "plans with random indexes equal plain scans on random database %i",
  async (seed) => {
    const database = new TestDatabase();
    try {
      const samples = fc
        .sample(documents(seed % 2 === 0), { seed, numRuns: 40 })
        .map((text, index) => ({ text, uri: `${index % 3 === 0 ? "/d/" : "/"}${index % 36}` }));
      await store(database, samples.slice(0, 20));
      await database.configure(fc.sample(configuration, { seed, numRuns: 1 })[0]);
      await database.buildAll();
      await store(database, samples.slice(20));
      let narrowed = 0;
      const agrees = fc.property(query, (source) => {
        const scanned = scan(database, source);
        fc.pre(scanned !== undefined);
        const planned = run(database, source);
        expect(planned.text).toBe(scanned.text);
        if (planned.read < scanned.read / 4) narrowed++;
      });
      fc.assert(agrees, { seed, numRuns: 100 });
      expect(narrowed).toBeGreaterThan(15);
    } finally {
      await database.destroy();
    }
  },
);
