import { expect, test } from "vitest";
import { anyValueTerm, valueTerm } from "../../src/index/text-terms.ts";
import { WordScanner } from "../../src/index/word-scanner.ts";

test.each([
  ["Växjö", "va\u0308xjo\u0308"],
  ["K7", "\u212a7"],
  ["soft", "so\u00adft"],
  ["42", "٤٢"],
  ["한글", "한글".normalize("NFD")],
])("%s and %s have one value term", (a, b) => {
  expect(valueTerm(1, a)).toBe(valueTerm(1, b));
});

test.each([
  ["1.5", "15"],
  ["a b", "b a"],
  ["雪", "雨"],
  ["да", "нет"],
])("%s and %s have different value terms", (a, b) => {
  expect(valueTerm(1, a)).not.toBe(valueTerm(1, b));
});

test("text is split into words, and each ideograph is one", () => {
  const text = Buffer.from("It's 大雪, DON’T");
  const words = [];
  for (const scanner = new WordScanner().reset(text, 0, text.length); scanner.next();)
    words.push(scanner.text());
  expect(words).toEqual(["it", "s", "大", "雪", "don", "t"]);
});

test("characters that the root collation calls equal have one value term", () => {
  const { compare } = new Intl.Collator("en");
  const termOf = (character) => valueTerm(1, `a${character}b`);
  const characters = [""];
  for (let code = 0; code < 0x20000; code++) {
    const character = String.fromCodePoint(code);
    if (!/[\p{Cn}\p{Cs}\p{Co}]/u.test(character) && termOf(character) !== anyValueTerm(1))
      characters.push(character);
  }
  characters.sort(compare);
  const split = characters.flatMap((character, index) => {
    const before = characters[index - 1];
    const differ = index > 0 && compare(before, character) === 0 && termOf(before) !== termOf(character);
    return differ ? `${before.codePointAt(0)?.toString(16)} ${character.codePointAt(0).toString(16)}` : [];
  });
  expect(split.join(", ")).toBe("");
});
