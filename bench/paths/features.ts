// What is timed, through which interfaces, and what the right answer is.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { DatabaseSync } from "@photostructure/sqlite";
import type { Reader } from "../measure.ts";
import { type Input, LOW, MARK, textsOf } from "./input.ts";
import {
  command,
  http,
  httpEval,
  type Interface,
  INTERFACES,
  javascript,
  library,
  literal,
  queries,
  script,
  type Way,
  type Ways,
  withJson,
  xquery,
} from "./interfaces.ts";

export interface Feature {
  /** The feature whose data, as the command leaves it, this one starts with. */
  readonly after?: "load" | "range-index" | "backup";
  /** `files` is a folder for whatever else the work reads or writes. */
  readonly prepare?: (input: Input, files: string) => void;
  readonly ways: (input: Input, files: string) => Ways;
  /** The interfaces through which it holds several copies of a document. The default memory has room for one giant. */
  readonly copiesIn?: readonly Interface[];
  readonly read?: Reader;
  /** Gives the answer afterwards, where the work's own output does not. It is not timed. */
  readonly verify?: (data: string, files: string) => Promise<string>;
  readonly expected: (input: Input) => number | string;
}

const own = (name: string) => path.join(import.meta.dirname, name);
const INDEX = JSON.parse(readFileSync(own("index.json"), "utf8")) as object;
const BULK_DOCUMENTS = 1000;
const byQuery = (code: string) => async (data: string) => (await command("run", "-e", code)({ data })).output;
const countNumbers = byQuery("count(//n)");

const countMarks: Reader = async (output) => {
  const mark = MARK.charCodeAt(0);
  let count = 0;
  for await (const bytes of output)
    for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + 1)) count++;
  return String(count);
};

function upload(input: Input): Way {
  const extension = input.shape.format ?? "xml";
  const part = (text: string) =>
    `--=\r\nContent-Disposition: inline; extension=${extension}\r\n\r\n${text}\r\n`;
  return (setting) => {
    const texts = textsOf(input);
    return http(async (ask) => {
      if (texts.length === 1)
        return ask({ method: "PUT", path: `/v1/documents?uri=/0.${extension}`, body: texts[0] });
      while (texts.length > 0) {
        const body = `${texts.splice(0, BULK_DOCUMENTS).map(part).join("")}--=--`;
        await ask({ method: "POST", path: "/v1/documents", type: 'multipart/mixed; boundary="="', body });
      }
      return "";
    })(setting);
  };
}

function load(input: Input): Ways {
  const { folder, files, shape } = input;
  const split = shape.isSplit ? "r" : undefined;
  const [file, listed] = [literal(files[0]), literal(folder)];
  return {
    command: command("load", folder, ...(split ? ["--split", split] : [])),
    library: library(`db.load(${listed}, ${literal({ split })})`),
    http: upload(input),
    xquery: xquery(
      split
        ? `for $r at $i in xdmp:document-get(${file})/all/r return xdmp:document-insert("/" || $i || ".xml", $r)`
        : `xdmp:filesystem-directory(${listed})//*:pathname ! xdmp:document-load(.)`,
    ),
    javascript: javascript(
      split
        ? `declareUpdate(); let i = 0;
           for (const r of fn.head(xdmp.documentGet(${file})).xpath("/all/r")) xdmp.documentInsert("/" + ++i + ".xml", r);`
        : `declareUpdate(); for (const { pathname } of xdmp.filesystemDirectory(${listed})) xdmp.documentLoad(pathname);`,
    ),
  };
}

function rangeIndex(): Ways {
  return {
    command: command("config", "apply", own("index.json")),
    library: library(`db.configure(${literal(INDEX)})`),
    http: http(async (ask) => {
      await ask(withJson("PUT", "/manage/v2/databases/Documents/properties", INDEX));
      while (!/"built": ?1\b/.test(await ask({ method: "GET", path: "/coppice/v1/databases/Documents" })))
        await delay(20);
      return "";
    }),
  };
}

const JOB = {
  query: "select body from documents",
  map: `row => emit(row.body.split(${literal(MARK)}).length - 1)`,
  reduce: "counts => counts.reduce((sum, count) => sum + count)",
};

/** Each document is a row. */
function writeTableAndJob(input: Input, files: string): void {
  const sqlite = new DatabaseSync(path.join(files, "rows.db"));
  sqlite.exec("create table documents (body text); begin");
  const insert = sqlite.prepare("insert into documents values (?)");
  for (const text of textsOf(input)) insert.run(text);
  sqlite.exec("commit");
  sqlite.close();
  writeFileSync(path.join(files, "job.json"), JSON.stringify({ driver: "sqlite:rows.db", ...JOB }));
}

function mrsql(_: Input, files: string): Ways {
  const job = path.join(files, "job.json");
  const connection = { "connection-name": "rows", driver: `sqlite:${path.join(files, "rows.db")}` };
  return {
    command: command("mrsql", job),
    library: script(`coppice.mrsql(${literal(job)}, limits)`),
    http: http(async (ask) => {
      await ask(withJson("POST", "/manage/v2/connections", connection));
      return (await ask(withJson("POST", "/coppice/v1/mrsql/run", { connection: "rows", ...JOB }))).trim();
    }),
  };
}

/** Takes no time but the interface's own, which is taken off the other times before they are compared. */
export const NOTHING: Feature = {
  ways: () => ({ ...queries("1", "1"), library: xquery("1") }),
  expected: () => 1,
};

export const FEATURES: Record<string, Feature> = {
  load: { ways: load, verify: countNumbers, expected: (input) => input.records },
  read: {
    after: "load",
    ways: () => ({
      command: command("run", "-e", "doc()"),
      library: xquery("doc()"),
      http: httpEval("doc()"),
      xquery: xquery("doc() ! xdmp:quote(.)"),
      javascript: javascript("Sequence.from(fn.doc().toArray().map((each) => xdmp.quote(each)))"),
    }),
    copiesIn: ["library", "xquery", "javascript"],
    read: countMarks,
    expected: (input) => input.records,
  },
  path: {
    after: "load",
    ways: () =>
      queries(
        `count(//t[../n < ${LOW}])`,
        `let count = 0; for (const each of fn.doc()) count += fn.count(each.xpath("//t[../n < ${LOW}]")); count`,
      ),
    expected: (input) => input.lowRecords,
  },
  phrase: {
    after: "load",
    ways: ({ phrase }) =>
      queries(`count(cts:search(doc(), "${phrase}"))`, `fn.count(cts.search("${phrase}"))`),
    expected: (input) => input.documentsWithPhrase.size,
  },
  snippets: {
    after: "load",
    ways: ({ phrase }) => ({
      http: http(async (ask) => {
        const page = await ask({ method: "GET", path: `/v1/search?q=${encodeURIComponent(phrase)}` });
        return /total="(\d+)"/.exec(page)?.[1] ?? page;
      }),
      xquery: xquery(`
        import module namespace search = "http://marklogic.com/appservices/search" at "/MarkLogic/appservices/search/search.xqy";
        string(search:search("${phrase}")/@total)`),
    }),
    expected: (input) => input.documentsWithPhrase.size,
  },
  "range-index": {
    after: "load",
    ways: rangeIndex,
    verify: byQuery(`cts:count-aggregate(cts:element-reference(xs:QName("n")), "item-frequency")`),
    expected: (input) => input.records,
  },
  range: {
    after: "range-index",
    ways: () =>
      queries(
        `count(cts:search(doc(), cts:element-range-query(xs:QName("n"), "<", ${LOW})))`,
        `fn.count(cts.search(cts.elementRangeQuery(xs.QName("n"), "<", ${LOW})))`,
      ),
    expected: (input) => input.documentsWithLow.size,
  },
  lexicon: {
    after: "range-index",
    ways: () =>
      queries(
        `count(cts:element-values(xs:QName("n"))) + count(cts:uris())`,
        `cts.elementValues(xs.QName("n")).toArray().length + cts.uris().toArray().length`,
      ),
    expected: (input) => input.numbers.size + input.documents,
  },
  update: {
    after: "load",
    copiesIn: INTERFACES,
    ways: () =>
      queries(
        `//n[. < ${LOW}] ! xdmp:node-delete(.)`,
        `declareUpdate(); for (const each of fn.doc()) for (const n of each.xpath("//n[. < ${LOW}]")) xdmp.nodeDelete(n);`,
      ),
    verify: countNumbers,
    expected: (input) => input.records - input.lowRecords,
  },
  delete: {
    after: "load",
    ways: () =>
      queries(
        "cts:uris() ! xdmp:document-delete(.)",
        "declareUpdate(); for (const uri of cts.uris()) xdmp.documentDelete(uri);",
      ),
    verify: byQuery("count(doc())"),
    expected: () => 0,
  },
  "for-each": {
    after: "load",
    copiesIn: INTERFACES,
    ways: () => ({
      command: command("for-each", own("each.xqy"), "--query", "cts:true-query()"),
      xquery: xquery(`xdmp:spawn-for-each("/each.xqy", cts:true-query())`),
      javascript: javascript(`xdmp.spawnForEach("/each.sjs", cts.trueQuery())`),
    }),
    verify: countNumbers,
    expected: (input) => input.records - input.documents,
  },
  pipeline: {
    copiesIn: INTERFACES,
    ways: ({ files, shape }) =>
      shape.format === "json"
        ? {}
        : {
            command: command(
              "pipeline",
              own("each.xpl"),
              ...files.flatMap((file) => ["-i", `source=${file}`]),
            ),
            library: library(`coppice
              .runPipeline(db, ${literal(own("each.xpl"))}, { inputs: { source: ${literal(files)}.map((file) => ({ file })) }, ...limits })
              .then(({ outputs }) => outputs.result.map(String))`),
          },
    read: countMarks,
    expected: (input) => input.records,
  },
  export: {
    after: "load",
    ways: (_, files) => ({
      command: command("export", files),
      library: library(`db.export(${literal(files)})`),
    }),
    verify: (_, files) => {
      const list = readFileSync(path.join(files, "coppice-export.jsonl"), "utf8");
      return Promise.resolve(String(list.match(/"uri":/g)?.length));
    },
    expected: (input) => input.documents,
  },
  backup: {
    after: "range-index",
    ways: (_, files) => ({
      command: command("backup", files),
      library: library(`db.backup(${literal(files)})`),
    }),
    verify: (data, files) =>
      command("restore", files, "--dry-run")({ data: `${data}-dry` }).then(() => "whole"),
    expected: () => "whole",
  },
  restore: {
    after: "backup",
    ways: (_, files) => ({
      command: command("restore", files),
      library: script(`coppice.restore(${literal(files)}, data)`),
    }),
    verify: countNumbers,
    expected: (input) => input.records,
  },
  check: {
    after: "range-index",
    ways: () => ({ command: command("check") }),
    // A problem makes the command fail.
    verify: () => Promise.resolve("sound"),
    expected: () => "sound",
  },
  mrsql: { prepare: writeTableAndJob, copiesIn: INTERFACES, ways: mrsql, expected: (input) => input.records },
};
