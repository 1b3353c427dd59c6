import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";

test("an error in a text that a program parses has both the call's place and its place in the text", async () => {
  const db = await new Workspace().open();
  const cases = [
    ["xquery", '1,\nxdmp:unquote("<a><b></a>")', 7],
    ["xquery", '1,\nxdmp:from-json-string("{a")', 2],
    ["xquery", '1,\nparse-xml("<a><b></a>")', 7],
    ["javascript", '1;\nxdmp.unquote("<a><b></a>")', 7],
  ] as const;
  for (const [language, code, column] of cases) {
    await expect(db[language](code), code).rejects.toMatchObject({
      message: expect.stringMatching(`^[^(]+ \\(line 1, column ${column} of the input\\)$`),
      location: { line: 2 },
      sourceLine: code.split("\n")[1],
    });
  }
});
