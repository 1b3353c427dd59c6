// Whatever the input, a parser gives a result or an error of the user's. COPPICE_FUZZ_RUNS and COPPICE_FUZZ_SEED make a long run.
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/formats/parse.ts";
import { serializeNode } from "../../src/formats/serialize/node.ts";
import { builtins } from "../../src/functions/index.ts";
import { CoppiceError } from "../../src/model/errors.ts";
import { compile, type Dialect } from "../../src/xquery/index.ts";
import { run } from "../xquery/compiler/run.ts";
import { JSON_TEXTS, XML, XQUERY } from "./samples.ts";

const numRuns = Number(process.env.COPPICE_FUZZ_RUNS ?? 500);
const seed = Number(process.env.COPPICE_FUZZ_SEED ?? 1);

const STRAYS = [
  "\0",
  "\r",
  "\u00a0",
  "\u200b",
  "\ufeff",
  "\uffff",
  "🌳",
  "9".repeat(400),
  "&#xD800;",
  "\\u",
  "__proto__",
  "constructor",
];

const tokensOf = (text: string) => text.match(/[\w-]+|[^]/gu) ?? [];

/** A sample in which a few runs of tokens are dropped, repeated, or replaced by others of the language. */
function mutations(samples: readonly string[]): fc.Arbitrary<string> {
  const pool = samples.flatMap(tokensOf);
  const phrase = fc
    .tuple(fc.nat(pool.length), fc.nat(6))
    .map(([start, length]) => pool.slice(start, start + length).join(""));
  const change = fc.tuple(
    fc.nat(1000),
    fc.nat(3),
    fc.oneof(phrase, phrase, fc.constantFrom("", ...STRAYS), fc.constant(undefined)),
  );
  const mutated = fc
    .tuple(fc.constantFrom(...samples), fc.array(change, { minLength: 1, maxLength: 3 }))
    .map(([sample, changes]) => {
      const tokens = tokensOf(sample);
      for (const [place, length, text] of changes) {
        const start = place % (tokens.length + 1);
        tokens.splice(
          start,
          length,
          text ??
            tokens
              .slice(start, start + length)
              .join("")
              .repeat(3),
        );
      }
      return tokens.join("");
    });
  return fc.noBias(mutated);
}

/** As UTF-8 or UTF-16, and at times cut short or with a byte overwritten. */
function encoded(texts: fc.Arbitrary<string>): fc.Arbitrary<Buffer> {
  const rarely = <Value>(value: fc.Arbitrary<Value>) =>
    fc.oneof({ arbitrary: fc.constant(undefined), weight: 5 }, value);
  return fc
    .tuple(
      texts,
      rarely(fc.constant("utf16le" as const)),
      rarely(fc.nat(400)),
      rarely(fc.tuple(fc.nat(400), fc.nat(255))),
    )
    .map(([text, encoding, end, overwritten]) => {
      const bytes = Buffer.from(encoding ? `\ufeff${text}` : text, encoding).subarray(0, end);
      if (overwritten) bytes[overwritten[0]] = overwritten[1];
      return bytes;
    });
}

/** Nothing if it is refused, which it must be with a code and a place. */
function cleanly<Result>(parse: () => Result): Result | undefined {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code === "COPPICE-INTERNAL") throw error;
    // An unknown encoding is a fault of the whole input.
    if (!error.code.includes("ENCODING"))
      expect(error.location?.line ?? 0, `${error.code}: ${error.message}`).toBeGreaterThan(0);
    return undefined;
  }
}

function fuzz<Input>(name: string, inputs: fc.Arbitrary<Input>, check: (input: Input) => unknown): void {
  test(name, { timeout: 60_000 + 20 * numRuns }, () =>
    fc.assert(
      fc.property(inputs, (input) => void check(input)),
      { numRuns, seed },
    ),
  );
}

const plansOf = (query: string, dialect?: Dialect) =>
  compile(query, { functions: builtins, dialect, namespaces: new Map([["p", "urn:p"]]) }).statements.map(
    ({ plan }) => plan,
  );

test("the samples are valid", () => {
  for (const query of XQUERY) expect(() => plansOf(query), query).not.toThrow();
  for (const text of XML) expect(() => parseDocument(text, "xml"), text).not.toThrow();
  for (const text of JSON_TEXTS) expect(() => parseDocument(text, "json"), text).not.toThrow();
});

fuzz(
  "XQuery, as far as generated code",
  fc.tuple(mutations(XQUERY), fc.constantFrom<Dialect>("1.0-ml", "3.1")),
  ([query, dialect]) => cleanly(() => plansOf(query, dialect)),
);

for (const [format, samples] of [
  ["xml", XML],
  ["json", JSON_TEXTS],
] as const) {
  fuzz(
    `${format} documents, and what is accepted survives being written and read`,
    encoded(mutations(samples)),
    (bytes) => {
      const document = cleanly(() => parseDocument(bytes, format));
      const written = document && serializeNode(document);
      if (written !== undefined) expect(serializeNode(parseDocument(written, format))).toBe(written);
    },
  );
}

fuzz("fn:parse-json accepts what JSON.parse does", mutations(JSON_TEXTS), (text) => {
  const { error } = run(
    "count(parse-json($text))",
    { variables: ["text"] },
    { variables: new Map([["text", [text]]]) },
  );
  let isValid = true;
  try {
    JSON.parse(text.replace(/^\ufeff/, ""));
  } catch {
    isValid = false;
  }
  expect(error?.code).toBe(isValid ? undefined : "FOJS0001");
});
