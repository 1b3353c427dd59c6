import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmdirSync,
  statSync,
  unlinkSync,
} from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../formats/encoding.ts";
import { castText } from "../../model/cast.ts";
import type { Item } from "../../model/item.ts";
import { JsonArray, JsonObject } from "../../model/marklogic-values.ts";
import { camelCase } from "../../model/name-case.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { BOOLEANS, choose } from "../../model/options.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { readKnownOptions } from "../xdmp/options.ts";
import { changeFile, withFile } from "./access.ts";

/** What is read can change at any time, also by the statement's own calls. */
const READS = ["non-deterministic", "reads-mutable"] as const;
const IF_THERE = { throwIfNoEntry: false } as const;

export const filesystemFunctions = [
  builtin({
    signature: "xdmp:filesystem-directory($path as xs:string) as element()",
    javascript: false,
    effects: READS,
    privilege: "xdmp-filesystem-directory",
    doc: "Lists a folder: a dir:entry for each name in it, with filename, pathname, type, content-length and last-modified.",
    run: (context, path: string) => {
      const entries = entriesOf(context, path).map((entry): Outline => [
        "entry",
        Object.entries(entry).map(([name, value]) => [name, String(value)]),
      ]);
      return elementOf(["directory", entries], `${XDMP_NAMESPACE}/directory`, "dir");
    },
  }),
  builtin({
    signature: "xdmp:filesystem-directory($path as xs:string) as json:array",
    javascript: "only",
    effects: READS,
    privilege: "xdmp-filesystem-directory",
    doc: "Lists a folder: an object for each name in it, with filename, pathname, type, contentLength and lastModified.",
    run: (context, path: string) => JsonArray.of(entriesOf(context, path).map(objectOf)),
  }),
  reader("file", "xs:string", "Returns the text of a file.", (file) =>
    decodeText(readFileSync(file), { uri: file }),
  ),
  reader("filepath", "xs:string", "Returns the absolute path, with links resolved.", (file) =>
    realpathSync(file),
  ),
  reader(
    "file-length",
    "xs:unsignedLong?",
    "Returns the size of a file in bytes, or nothing if it is no file.",
    (file) => {
      const stats = statSync(file, IF_THERE);
      return stats?.isFile() ? stats.size : undefined;
    },
  ),
  reader(
    "file-get-time",
    "xs:dateTime*",
    "Returns when a file was last read, and when it was last changed.",
    (file) => {
      const { atime, mtime } = statSync(file);
      return [atime, mtime].map((time) => castText(time.toISOString(), "xs:dateTime"));
    },
  ),
  builtin({
    signature: "xdmp:filesystem-file-exists($path as xs:string, $host as xs:unsignedLong?) as xs:boolean",
    optional: 1,
    effects: READS,
    privilege: "xdmp-filesystem-file-exists",
    doc: "Tells whether there is a file or a folder at $path.",
    run: (context, path: string) => withFile(context, path, "SVC-FILSTAT", existsSync),
  }),
  builtin({
    signature:
      "xdmp:filesystem-directory-create($path as xs:string, $options as item()?) as empty-sequence()",
    optional: 1,
    effects: ["side-effect"],
    privilege: "xdmp-filesystem-directory-create",
    doc: "Creates a folder. With the option create-parents, it creates those around it too.",
    run: (context, path: string, options?: Item) => {
      const given = readKnownOptions(options, ["create-parents"]);
      const recursive = choose(given, "create-parents", BOOLEANS) ?? false;
      changeFile(context, path, "SVC-DIRCREAT", (folder) => mkdirSync(folder, { recursive }));
    },
  }),
  builtin({
    signature: "xdmp:filesystem-directory-delete($path as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "xdmp-filesystem-directory-delete",
    doc: "Deletes a folder, which must be empty.",
    run: (context, path: string) => changeFile(context, path, "SVC-DIRREM", (folder) => rmdirSync(folder)),
  }),
  builtin({
    signature: "xdmp:filesystem-file-delete($path as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "xdmp-filesystem-file-delete",
    doc: "Deletes a file.",
    run: (context, path: string) => changeFile(context, path, "SVC-FILREM", (file) => unlinkSync(file)),
  }),
];

function reader(name: string, type: string, doc: string, read: (file: string) => unknown): Builtin {
  return builtin({
    signature: `xdmp:filesystem-${name}($path as xs:string) as ${type}`,
    effects: READS,
    privilege: `xdmp-filesystem-${name}`,
    doc,
    run: (context, path: string) => withFile(context, path, "SVC-FILOPN", read),
  });
}

type Entry = Record<string, string | number>;

function entriesOf(context: CallContext, path: string): Entry[] {
  return withFile(context, path, "SVC-DIROPEN", (folder) =>
    readdirSync(folder)
      .sort()
      .flatMap((filename) => {
        const pathname = join(folder, filename);
        const stats = statSync(pathname, IF_THERE);
        if (!stats) return [];
        const type = stats.isFile() ? "file" : stats.isDirectory() ? "directory" : "other";
        return {
          filename,
          pathname,
          type,
          "content-length": stats.size,
          "last-modified": stats.mtime.toISOString(),
        };
      }),
  );
}

function objectOf(entry: Entry): JsonObject {
  return JsonObject.of(
    Object.fromEntries(Object.entries(entry).map(([name, value]) => [camelCase(name), value])),
  );
}
