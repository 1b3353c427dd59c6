import { expect, test } from "vitest";
import { Workspace } from "../../support/command.ts";

test("in 1.0-ml an attribute equals a string just when Unicode's collation says so", async () => {
  const db = await new Workspace().open();
  const texts = [
    "",
    "a",
    "A",
    "ab",
    "a b",
    "e",
    "é",
    "e\u0301",
    "ae\u0301",
    "aé",
    "a\u00ad",
    "\u00ada",
    "a\u007f",
    "雪",
  ];
  const query = `declare variable $texts as xs:string* external;
    for $a in $texts, $b in $texts return exists(<e v="{$a}"/>[@v = $b])`;
  const { compare } = new Intl.Collator("und");
  expect(await db.xquery(query, { texts })).toEqual(
    texts.flatMap((a) => texts.map((b) => compare(a, b) === 0)),
  );
});
