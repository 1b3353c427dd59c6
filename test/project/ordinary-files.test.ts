// Files as editors on Windows and macOS save them give what a clean one gives, or an error that names the cause.
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Database } from "../../src/index.ts";
import { library, Workspace } from "../support/command.ts";
import { sharedServer } from "../support/server.ts";
import { zip } from "../support/zip.ts";

const server = sharedServer({ files: { "empty.db": "", "a.xml": "<a/>" } });
let db: Database;
beforeAll(async () => void (db = await library.open(server.data)));
afterAll(() => db.close());

interface File {
  /** As the user would type it. */
  readonly name: string;
  readonly path: string;
  readonly root: string;
  readonly bytes: Buffer;
}

let count = 0;

function save(name: string, bytes: Buffer, nameOnDisk = name): File {
  const folder = String(count++);
  server.write(join(folder, nameOnDisk), bytes);
  const root = join(server.path, folder);
  return { name, path: join(root, nameOnDisk), root, bytes };
}

async function load({ path, root }: File, database?: string): Promise<void> {
  const { failures } = await db.load(path, { uriPrefix: root, database });
  if (failures.length > 0) throw new Error(failures[0].message);
}

async function send(path: string, method: string, body: Buffer | string): Promise<string> {
  const response = await server.fetch(path, { method, body: new Uint8Array(Buffer.from(body)) });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

const stored = (uri: string) => db.xquery(`string(doc("${uri}")//tree)`);
const uriOf = ({ root, name }: File) => `${root}/${name}`;
const invoke = ({ name, root }: File, modules?: string) =>
  db.xquery(`xdmp:invoke("${name}")`, {}, { root, modules });
const driver = () => `sqlite:${join(server.path, "empty.db")}`;

/** Each way gives "é". */
type Ways = Record<string, (file: File) => Promise<unknown>>;

const DOCUMENT: Ways = {
  load: (file) => load(file).then(() => stored(uriOf(file))),
  insert: (file) => db.insert(`/i${uriOf(file)}`, file.bytes).then(() => stored(`/i${uriOf(file)}`)),
  PUT: (file) =>
    send(`/v1/documents?uri=/p${encodeURI(uriOf(file))}`, "PUT", file.bytes).then(() =>
      stored(`/p${uriOf(file)}`),
    ),
};

const MAIN: Ways = {
  run: ({ path }) => db.run(path),
  spawn: ({ name, root }) =>
    db.xquery(`xdmp:spawn("${name}", (), map:entry("result", true()))`, {}, { root }),
  "a modules database": (file) => load(file, "Modules").then(() => invoke(file, "Modules")),
};

const REQUIRED: Ways = {
  require: ({ name, root }) => db.javascript(`require("${name}").tree`, {}, { root }),
};

const KINDS: [extension: string, text: string, ways: Ways][] = [
  ["xml", '<?xml version="1.0"?>\n<wood>\n<tree>é</tree>\n</wood>\n', DOCUMENT],
  ["json", '{\n"tree": "é"\n}\n', { ...DOCUMENT, ...REQUIRED }],
  [
    "jsonl",
    '{}\n{"tree": "é"}\n',
    { load: (file) => load(file).then(() => stored(`${uriOf(file)}/2.json`)) },
  ],
  ["xqy", 'xquery version "1.0-ml";\n"é"\n', MAIN],
  [
    "xqm",
    'module namespace l = "l";\ndeclare variable $l:tree := "é";\n',
    {
      import: ({ name, root }) =>
        db.xquery(`import module namespace l = "l" at "${name}"; $l:tree`, {}, { root }),
    },
  ],
  ["sjs", '// a note\n"é";\n', MAIN],
  ["mjs", '// a note\nexport default "é";\n', MAIN],
  ["js", '// a note\nexports.tree = "é";\n', REQUIRED],
  [
    "xpl",
    `<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" version="1.0">\n<p:output port="result"/>
<p:identity><p:input port="source"><p:inline><a>é</a></p:inline></p:input></p:identity></p:declare-step>\n`,
    {
      run: async ({ path }) =>
        String((await library.runPipeline(db, path)).outputs.result)
          .match(/(?<=>)[^<]+/)
          ?.slice(),
    },
  ],
  [
    "sql",
    "select 'é' as tree -- a note\nunion all select 'x' -- another\nlimit 1\n",
    {
      mrsql: ({ path }) =>
        library.mrsql({ driver: driver(), query: { file: path }, map: "row => emit(row.tree)" }),
    },
  ],
  [
    "job",
    '{\n"driver": "sqlite:../empty.db",\n"query": "select 1",\n"map": "row => emit(\'é\')"\n}\n',
    { mrsql: ({ path }) => library.mrsql(path) },
  ],
];

const utf16 = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

const SAVINGS: [how: string, save: (text: string, extension: string) => File][] = [
  [
    "with a byte order mark and blank lines",
    (text, type) => save(`a.${type}`, Buffer.from(`\ufeff${text}\n \n`)),
  ],
  ["with lone carriage returns", (text, type) => save(`a.${type}`, Buffer.from(text.replaceAll("\n", "\r")))],
  ["in UTF-16, under an upper-case extension", (text, type) => save(`a.${type.toUpperCase()}`, utf16(text))],
  ["under a decomposed name", (text, type) => save(`é.${type}`, Buffer.from(text), `e\u0301.${type}`)],
];

describe.each(KINDS)("a file .%s", (extension, text, ways) => {
  describe.each(Object.entries(ways))("through %s", (_, read) => {
    test.each(SAVINGS)("%s", async (_, saved) => {
      expect(await read(saved(text, extension))).toEqual(["é"]);
    });

    test("in windows-1252 is refused", async () => {
      await expect(read(save(`a.${extension}`, Buffer.from(text, "latin1")))).rejects.toThrow(
        "not valid UTF-8",
      );
    });
  });
});

test.each(Object.entries(DOCUMENT))("XML that declares windows-1252, through %s", async (_, read) => {
  const text = '<?xml version="1.0" encoding="windows-1252"?><tree>\x80</tree>';
  expect(await read(save("a.xml", Buffer.from(text, "latin1")))).toEqual(["€"]);
});

test.each(["run", "spawn"])("XQuery that declares windows-1252, through %s", async (way) => {
  const text = '(: a note :) xquery version "1.0-ml" encoding "windows-1252"; "\x80"';
  expect(await MAIN[way](save("a.xqy", Buffer.from(text, "latin1")))).toEqual(["€"]);
});

test("a query finds a file in a zip from macOS by the name that one would type", async () => {
  const query =
    'declare variable $zip external; string(xdmp:zip-get(binary { xs:hexBinary($zip) }, "é.xml"))';
  expect(await db.xquery(query, { zip: zip({ "e\u0301.xml": "<a>b</a>" }, 0) })).toEqual(["b"]);
});

test.each([
  ["windows-1252", "xquery=%22%E9%22"],
  ["UTF-16", "xquery=%FF%FE1%00"],
])("a query in %s that is sent as a form's field is refused", async (_, form) => {
  await expect(send("/v1/eval", "POST", form)).rejects.toThrow("not valid UTF-8");
});

test("an empty file of SQL is named", async () => {
  const { path } = save("a.sql", Buffer.from("\r\n"));
  await expect(library.mrsql({ driver: driver(), query: { file: path } })).rejects.toThrow(
    `${path} is empty`,
  );
});

const LITTER = [".DS_Store", "._a.xml", "__MACOSX/a.xml", "Icon\r", "Thumbs.db", "Desktop.ini"];
const filesNamed = (names: string[], folder = "") =>
  Object.fromEntries(names.map((name) => [folder + name, "<a/>"]));

test("a folder and a zip from macOS give the URIs that one would type", async () => {
  const names = [...LITTER, "e\u0301te\u0301/e\u0301.xml"];
  const space = new Workspace({ ...filesNamed(names), "é.zip": zip(filesNamed(names), 0) });
  expect(await db.load(space.path, { uriPrefix: "/mac" })).toMatchObject({ created: 2, failed: 0 });
  expect(await db.xquery('cts:uri-match("/mac/*")')).toEqual(["/mac/é.zip/été/é.xml", "/mac/été/é.xml"]);
});

test("the watcher leaves what systems and editors put beside a file", async () => {
  const temporary = [
    "a.xml~",
    "~$a.xml",
    ".a.xml.swp",
    "a.xml.BAK",
    "a.xml___jb_tmp___",
    "a.xml.sb-1f2e3d4c-AbCdEf/a.xml",
  ];
  const space = new Workspace({
    ...filesNamed([...LITTER, ...temporary, "A.XML"], "inbox/"),
    "p.xpl":
      '<p:declare-step xmlns:p="http://www.w3.org/ns/xproc" version="1.0"><p:input port="source"/><p:sink/></p:declare-step>',
  });
  const [inbox, pipeline, archive] = ["inbox", "p.xpl", "filed"].map((name) => join(space.path, name));
  expect(await library.watch(db, inbox, { pipeline, archive, once: true })).toMatchObject({
    archived: 1,
    failed: 0,
  });
});

test("load sends a backup to restore, but takes a user's own catalog", async () => {
  const space = new Workspace({ "own/catalog": "my catalog of packs", "own/packs/a.xml": "<a/>" });
  await db.backup(join(space.path, "backup"));
  const { status, stdout, stderr } = await space.coppice("load", "backup", "own");
  expect([status, stdout]).toEqual([
    1,
    expect.stringContaining("2 created, 0 unchanged, 0 replaced, 1 failed"),
  ]);
  expect(stderr).toContain(
    "backup: COPPICE-BACKUP: This folder is a backup, not documents. `coppice restore`",
  );
});
