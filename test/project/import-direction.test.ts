import { ESLint } from "eslint";
import { expect, test } from "vitest";

const cases = [
  { file: "src/xquery/a.ts", code: 'import "../model/b.ts";', problem: undefined },
  { file: "src/model/nodes/a.ts", code: 'import "../b.ts";', problem: undefined },
  { file: "src/model/a.ts", code: 'import "node:fs";', problem: undefined },
  { file: "src/xquery/planner/a.ts", code: 'import "../functions/b.ts";', problem: undefined },
  { file: "src/index.ts", code: 'export * from "./host/b.ts";', problem: undefined },
  { file: "test/model/a.ts", code: 'import "../../src/cli/b.ts";', problem: undefined },
  { file: "src/model/a.ts", code: 'import "../xquery/b.ts";', problem: "upward" },
  { file: "src/model/nodes/a.ts", code: 'export type { B } from "../../store/b.ts";', problem: "upward" },
  { file: "src/store/a.ts", code: 'export * from "../database/b.ts";', problem: "upward" },
  { file: "src/pool/a.ts", code: 'await import("../host/b.ts");', problem: "upward" },
  { file: "src/pool/a.ts", code: 'export type A = import("../host/b.ts").B;', problem: "upward" },
  { file: "src/pipeline/a.ts", code: 'import "../mrsql/b.ts";', problem: "upward" },
  { file: "src/database/a.ts", code: 'import "../index.ts";', problem: "upward" },
  { file: "src/misc/a.ts", code: "export const a = 1;", problem: "unlisted" },
];

const eslint = new ESLint();

test.each(cases)("$file: $code", async ({ file, code, problem }) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: file });
  expect(messages.map((message) => message.messageId)).toEqual(problem ? [problem] : []);
});
