import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { EndsEarly, readInput } from "../../src/pipeline/inputs.ts";
import { moveFile } from "../../src/pipeline/watch/move.ts";
import { library, until, Workspace } from "../support/command.ts";
import { consumerOf, inline, insertAs, STORE_LOG } from "./pipelines.ts";

const WATCH = ["watch", "in", "--pipeline", "store.xpl", "--archive", "done"];

const log = (id: number | string, text = "é") =>
  `<log id="${id}">\n<entry>${text}</entry><entry bad="1"/></log>`;
const logs = (count: number) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, id) => [`in/${String(id).padStart(3, "0")}.xml`, log(id)]),
  );

function filesIn({ path }: Workspace, folder: string): string[] {
  return existsSync(join(path, folder))
    ? readdirSync(join(path, folder), { recursive: true, encoding: "utf8" }).sort()
    : [];
}

test("files give the same documents however they are written, and bad ones go to the failed folder", async () => {
  const workspace = new Workspace({
    "store.xpl": STORE_LOG,
    "in/bom.xml": `\ufeff${log(1)}`,
    "in/CRLF.XML": log(2).replace("\n", "\r\n"),
    "in/utf 16 é.xml": Buffer.from(`\ufeff${log(3)}`, "utf16le"),
    "in/deep/latin.xml": Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${log(4)}`, "latin1"),
    "in/bad.xml": "<log></gol>",
    "in/.hidden.xml": log(5),
    "in/upload.xml.part": log(6),
    "done/bom.xml": "earlier",
  });
  expect(await workspace.coppice(...WATCH, "--once")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("4 created"),
  });
  expect(await workspace.query('count(collection("logs")/log[. = "&#10;é"][count(entry) = 1])')).toBe("4");
  expect(filesIn(workspace, "in")).toEqual([".hidden.xml", "deep", "upload.xml.part"]);
  expect(filesIn(workspace, "done")).toEqual([
    "CRLF.XML",
    "bom.2.xml",
    "bom.xml",
    "deep",
    "deep/latin.xml",
    "utf 16 é.xml",
  ]);
  expect(readFileSync(join(workspace.path, "failed/bad.xml.error.txt"), "utf8")).toContain("bad.xml:1:");
});

test.runIf(process.platform === "linux")(
  "a file whose name keeps it from moving fails, and holds up no other",
  async () => {
    const workspace = new Workspace({
      ...logs(20),
      "store.xpl": STORE_LOG,
      [`in/${"0".repeat(245)}.xml`]: "<log></gol>",
      "in/0/a.xml": log("a"),
      "done/0": "in the way",
    });
    const latin = Buffer.concat([Buffer.from(join(workspace.path, "in/")), Buffer.from("é.xml", "latin1")]);
    writeFileSync(latin, log("b"));
    const { status, stdout, stderr } = await workspace.coppice(...WATCH, "--once");
    rmSync(latin);
    expect([status, stdout]).toEqual([1, expect.stringContaining("3 failed; 20 files archived")]);
    expect(stderr).toContain("stays where it is\nCOPPICE-IO: Its name is not in UTF-8");
  },
);

test.runIf(process.platform === "linux")(
  "what cannot be read is reported, and holds up no other",
  async () => {
    // Permissions do not stop root. A path that is too long does, and can be made by joining two halves.
    const half = Array(12).fill("d".repeat(200)).join("/");
    const workspace = new Workspace({
      ...logs(2),
      "store.xpl": STORE_LOG,
      [`in/${half}/.keep`]: "",
      [`far/${half}/a.xml`]: log("a"),
    });
    const [far, joined] = ["far", `in/${half}/far`].map((name) => join(workspace.path, name));
    renameSync(far, joined);
    symlinkSync("loop.xml", join(workspace.path, "in/loop.xml"));
    const { status, stdout, stderr } = await workspace.coppice(...WATCH, "--once");
    renameSync(joined, far);
    expect([status, stdout]).toEqual([1, expect.stringContaining("2 failed; 2 files archived")]);
    expect(stderr).toMatch(/d failed, and stays where it is\n.*too long.*loop.xml failed, and stays/s);
  },
);

test("of files that share a URI the first is stored, or with --replace the last", async () => {
  const workspace = new Workspace({
    ...logs(30),
    "store.xpl": consumerOf(insertAs("concat('/', /nothing, '.xml')")),
  });
  const { stdout, stderr } = await workspace.coppice(...WATCH, "--once");
  expect(stdout).toContain("1 created, 0 unchanged, 0 replaced, 29 failed");
  expect(stderr).toMatch(
    /\/\.xml is already stored.*concat\('\/', \/nothing, '.xml'\) gives the same value for different files/,
  );
  expect(await workspace.query("string(/log/@id)")).toBe("0");

  rmSync(join(workspace.path, "in"), { recursive: true });
  renameSync(join(workspace.path, "failed"), join(workspace.path, "in"));
  expect((await workspace.coppice(...WATCH, "--once", "--replace")).stdout).toContain(
    "29 replaced, 0 failed",
  );
  expect(await workspace.query("string(/log/@id)")).toBe("29");
});

test("the library's watcher waits for a file that is half written, and stops with its database", async () => {
  const workspace = new Workspace({
    "store.xpl": STORE_LOG,
    "in/half.xml": log(1).slice(0, 27),
    "in/whole.xml": log(2),
  });
  const db = await workspace.open();
  const at = (name: string) => join(workspace.path, name);
  const watching = library.watch(db, at("in"), { pipeline: at("store.xpl"), archive: at("done") });
  await until(() => expect(filesIn(workspace, "done")).toEqual(["whole.xml"]));
  appendFileSync(at("in/half.xml"), log(1).slice(27));
  await until(() => expect(filesIn(workspace, "in")).toEqual([]));
  await db.close();
  expect(await watching).toEqual({ created: 2, unchanged: 0, replaced: 0, archived: 2, failed: 0 });
});

test.each(["utf8", "utf16le"] as const)("a file in %s that is cut anywhere may still grow", (encoding) => {
  const file = join(new Workspace().path, "a.xml");
  const text =
    '\ufeff<?xml version="1.0"?><!DOCTYPE ab [<!ENTITY e "x">]><ab c="1>2"><!-- > --><![CDATA[>]]>é𝄞&e;&#65;<?p >?><cd/></ab>';
  const bytes = Buffer.from(text, encoding);
  for (let length = 0; length < bytes.length; length++) {
    writeFileSync(file, bytes.subarray(0, length));
    expect(() => readInput({ file }, ""), `${length} bytes`).toThrow(EndsEarly);
  }
  writeFileSync(file, "");
  expect(() => readInput({ file }, "")).toThrow("The file is empty");
});

test("it waits for a data folder that cannot be opened, and SIGTERM finishes the file in hand", async () => {
  const slow = `<ml:adhoc-query>${inline("source", '<q>xdmp:log("in hand"), xdmp:sleep(300)</q>')}
    <p:input port="parameters"><p:empty/></p:input></ml:adhoc-query><p:sink/>`;
  const workspace = new Workspace({
    ...logs(1),
    "store.xpl": consumerOf(insertAs("'/a.xml'") + slow),
    "coppice-data": "in the way",
  });
  const watcher = workspace.start(...WATCH);
  await watcher.logged("Trying again");
  rmSync(workspace.data);
  await watcher.logged("in hand");
  expect(await watcher.kill("SIGTERM")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 file archived"),
  });
  expect(await workspace.query("count(/log)")).toBe("1");
});

test("after SIGKILL each file is archived once, with its document stored", async () => {
  const workspace = new Workspace({ "store.xpl": STORE_LOG });
  const files = Object.entries(logs(120));
  for (let round = 0; round < 4; round++) {
    for (const [name, text] of files.slice(round * 30, round * 30 + 30)) workspace.write(name, text);
    const watcher = workspace.start(...WATCH);
    await watcher.logged("is archived");
    await delay(round * 3);
    await watcher.kill();
  }
  expect(await workspace.coppice(...WATCH, "--once")).toMatchObject({ status: 0 });
  expect(filesIn(workspace, "done")).toEqual(files.map(([name]) => name.slice("in/".length)));
  expect(await workspace.query("count(/log)")).toBe("120");
});

test("a file that takes the place of one being moved stays, to be taken in its turn", () => {
  const workspace = new Workspace({ "in/a.xml": "old", "next.xml": "newer" });
  const at = (name: string) => join(workspace.path, name);
  moveFile(at("in/a.xml"), at("done/a.xml"), () => renameSync(at("next.xml"), at("in/a.xml")));
  expect(readFileSync(at("in/a.xml"), "utf8")).toBe("newer");
});

test("a file is not mistaken for its own copy when the archive leads back to its folder", () => {
  const workspace = new Workspace({ "in/a.xml": "only" });
  const at = (name: string) => join(workspace.path, name);
  symlinkSync(at("in"), at("done"));
  expect(() => moveFile(at("in/a.xml"), at("done/a.xml"))).toThrow("are the same folder");
  expect(filesIn(workspace, "in")).toEqual(["a.xml"]);
});

const OTHER_FILE_SYSTEM = "/dev/shm";

test.runIf(existsSync(OTHER_FILE_SYSTEM) && statSync(OTHER_FILE_SYSTEM).dev !== statSync(tmpdir()).dev)(
  "a file moves to another file system, and a second try adds no copy",
  () => {
    const workspace = new Workspace();
    const archive = mkdtempSync(join(OTHER_FILE_SYSTEM, "coppice-test-"));
    onTestFinished(() => rmSync(archive, { recursive: true }));
    for (const text of ["one", "one", "two"]) {
      workspace.write("a.xml", text);
      moveFile(join(workspace.path, "a.xml"), join(archive, "a.xml"));
    }
    expect(
      readdirSync(archive)
        .sort()
        .map((name) => readFileSync(join(archive, name), "utf8")),
    ).toEqual(["two", "one"]);
    expect(readdirSync(workspace.path)).toEqual([]);
  },
);
