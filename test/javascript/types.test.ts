import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { scriptTypes } from "../../scripts/script-types/generate.ts";
import { Workspace } from "../support/command.ts";

test("the declarations accept the example, and catch mistakes", () => {
  const asModule = (name: string): string =>
    `${readFileSync(`examples/reminders/${name}.sjs`, "utf8")}\nexport {};`;
  const files = {
    "globals.d.ts": scriptTypes(),
    "main.ts": asModule("main"),
    "fine.ts": asModule("fine"),
    "wrong.ts": "xdmp.documentInsert('/a.json');\nxdmp.spawnFunction;\nfn.count(1).length;\nexport {};",
  };
  const space = new Workspace(files);
  const options = {
    lib: ["lib.es2022.d.ts"],
    target: ts.ScriptTarget.ES2022,
    types: [],
    noEmit: true,
    skipDefaultLibCheck: true,
  };
  const program = ts.createProgram(
    Object.keys(files).map((name) => join(space.path, name)),
    options,
  );
  const places = ts
    .getPreEmitDiagnostics(program)
    .map(({ file, start = 0, messageText }) =>
      file?.fileName.endsWith("wrong.ts")
        ? file.getLineAndCharacterOfPosition(start).line + 1
        : ts.flattenDiagnosticMessageText(messageText, " "),
    );
  expect(places).toEqual([1, 2, 3]);
});
