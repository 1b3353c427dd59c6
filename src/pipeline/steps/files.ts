import { type Dirent, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { compileRegex } from "../../functions/regex/compile.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { stepName } from "../names.ts";
import { accessError, isFileUri, loadDocument } from "../resources.ts";
import { SERIALIZATION_OPTIONS, serializationFrom, serializeToBytes } from "../serialization.ts";
import { elementDocument, plainAttributes, resultDocument } from "../trees.ts";
import { OPTIONAL, REQUIRED, type Step, type StepDefinition } from "./step.ts";

export const SERIALIZATION_STEP_OPTIONS = Object.fromEntries(
  SERIALIZATION_OPTIONS.map((name) => [name, OPTIONAL] as const),
);

export function writeFile(uri: string, content: string | Uint8Array): void {
  try {
    const path = fileURLToPath(uri);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  } catch (error) {
    throw accessError("XC0050", `write ${uri}`, error);
  }
}

function store(step: Step): XNode {
  const uri = step.uri("href");
  writeFile(
    uri,
    serializeToBytes(
      [step.source],
      serializationFrom((name) => step.given(name)),
    ),
  );
  return resultDocument(uri);
}

function load(step: Step): Promise<XNode> {
  if (step.flag("dtd-validate"))
    throw new CoppiceError("XC0027", "Validation against a DTD is not supported");
  return loadDocument(step.uri("href"), step.environment.send);
}

function listDirectory(step: Step): XNode {
  const uri = step.uri("path").replace(/\/?$/, "/");
  const [include, exclude] = ["include-filter", "exclude-filter"].map((option) =>
    step.given(option) ? compileRegex(step.text(option), "").native : undefined,
  );
  const { path, entries } = readDirectory(uri);
  const listed = entries
    .filter(({ name }) => (!include || name.search(include) >= 0) && (!exclude || name.search(exclude) < 0))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map((entry) =>
      elementDocument({
        name: stepName(kindOf(entry, path)),
        attributes: plainAttributes({ name: entry.name }),
      }),
    );
  return elementDocument(
    { name: stepName("directory"), attributes: plainAttributes({ name: basename(path) }) },
    listed,
    uri,
  );
}

function readDirectory(uri: string): { path: string; entries: Dirent[] } {
  if (!isFileUri(uri)) throw new CoppiceError("XC0017", `${uri} is not a folder`);
  try {
    const path = fileURLToPath(uri);
    return { path, entries: readdirSync(path, { withFileTypes: true }) };
  } catch (error) {
    throw accessError(
      (error as NodeJS.ErrnoException).code === "EACCES" ? "XC0012" : "XC0017",
      `list ${uri}`,
      error,
    );
  }
}

function kindOf(entry: Dirent, folder: string): string {
  const target = entry.isSymbolicLink()
    ? statSync(join(folder, entry.name), { throwIfNoEntry: false })
    : entry;
  return target?.isFile() ? "file" : target?.isDirectory() ? "directory" : "other";
}

export const fileSteps: StepDefinition[] = [
  { type: "p:load", outputs: ["result"], options: { href: REQUIRED, "dtd-validate": "false" }, run: load },
  {
    type: "p:store",
    inputs: ["source"],
    outputs: ["result?"],
    options: { href: REQUIRED, ...SERIALIZATION_STEP_OPTIONS },
    run: store,
  },
  {
    type: "p:directory-list",
    outputs: ["result"],
    options: { path: REQUIRED, "include-filter": OPTIONAL, "exclude-filter": OPTIONAL },
    run: listDirectory,
  },
];
