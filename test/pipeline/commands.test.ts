import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";
import { consumerOf, pipelineOf, STORE_LOG } from "./pipelines.ts";

const MARK = pipelineOf(`<p:option name="by" select="'nobody'"/>
  <p:add-attribute match="/*" attribute-name="by"><p:with-option name="attribute-value" select="$by"/></p:add-attribute>`);

test("pipeline reads standard input or a file, and writes standard output or a file", async () => {
  const workspace = new Workspace({ "mark.xpl": MARK, "a.xml": "<a/>" });
  const piped = workspace.start("pipeline", "mark.xpl");
  piped.child.stdin.end("<b/>");
  expect(await piped.ended).toEqual({ status: 0, stdout: '<b by="nobody"/>\n', stderr: "" });
  await workspace.coppice("pipeline", "-i", "source=a.xml", "-o", "result=out.xml", "by=x=y", "mark.xpl");
  expect(readFileSync(join(workspace.path, "out.xml"), "utf8")).toBe('<a by="x=y"/>\n');
});

test("pipeline refuses an option that is not declared, and shows the line of an error", async () => {
  const workspace = new Workspace({ "mark.xpl": MARK, "bad.xpl": pipelineOf("<p:prune/>") });
  const [option, step] = await Promise.all([
    workspace.coppice("pipeline", "mark.xpl", "bye=1"),
    workspace.coppice("pipeline", "bad.xpl"),
  ]);
  expect(option).toMatchObject({ status: 1, stderr: expect.stringContaining('no option named "bye"') });
  expect(step.stderr).toMatch(/^XS0044: p:prune: .*\n {2}at bad.xpl:3:1\n {2}3 \| <p:prune\/>/);
});

test("pipeline replaces a different document only when told to, and needs no value for a server's options", async () => {
  const passing = consumerOf(
    `<p:option name="host"/><ml:insert-document uri="/1.xml"><p:with-option name="host" select="$host"/></ml:insert-document>`,
  );
  const workspace = new Workspace({
    "store.xpl": STORE_LOG,
    "pass.xpl": passing,
    "a.xml": '<log id="1"/>',
    "b.xml": "<new/>",
  });
  expect((await workspace.coppice("pipeline", "store.xpl", "-i", "a.xml")).stderr).toContain("1 created");
  expect(await workspace.coppice("pipeline", "pass.xpl", "-i", "b.xml")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--replace"),
  });
  expect((await workspace.coppice("pipeline", "pass.xpl", "-i", "b.xml", "--replace")).stderr).toContain(
    "1 replaced",
  );
  expect(await workspace.query("doc()")).toBe("<new/>");
});
