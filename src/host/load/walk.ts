import { type Dirent, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, sep } from "node:path";
import { CoppiceError } from "../../model/errors.ts";
import { addToGroup } from "../../model/grouping.ts";
import { isSealed } from "../../store/seal.ts";
import { backupError, CATALOG, PACKS } from "../backup/catalog.ts";
import { EXPORT_LIST, type Files, unpackedName } from "./batch.ts";
import { failureOf, type LoadFailure } from "./report.ts";

interface WalkOptions {
  /** Ends in a slash. */
  readonly uriFolder: string;
  /** The database's own files are never loaded. */
  readonly dataFolder: string;
  readonly onFailure: (failure: LoadFailure) => void;
}

interface Folder {
  /** As the user would write it, ending in a separator. */
  readonly path: string;
  /** The same without symbolic links. */
  readonly realPath: string;
  readonly parent: Folder | undefined;
}

const IS_BACKUP = "This folder is a backup, not documents. `coppice restore` brings it back";

/** What systems leave behind in folders and archives, and users do not see. */
export function isHidden(name: string): boolean {
  return /^\.|^(__MACOSX|Icon\r|Thumbs\.db|desktop\.ini)$/i.test(name);
}

export function sameUriError(uri: string, firstFile: string): CoppiceError {
  return new CoppiceError("COPPICE-SAMEURI", `${firstFile} has the same URI, ${uri}, and came first`);
}

/** Lists the files at or below the paths, which are absolute, a folder at a time. */
export async function* walk(paths: readonly string[], options: WalkOptions): AsyncGenerator<Files> {
  const level = new Level(options.uriFolder, options);
  const folders: Folder[] = [];
  for (const path of new Set(paths)) {
    try {
      const stats = statSync(path);
      if (stats.isDirectory()) folders.push(folderAt(path, undefined));
      else level.addFile(withSeparator(dirname(path)), basename(path), stats);
    } catch (error) {
      options.onFailure(failureOf(error, path));
    }
  }
  yield* level.walk(folders);
}

/**
 * All that goes into one directory of the database. The folders given are walked side by side, so
 * that two files with one URI meet here, and nothing need be remembered about other directories.
 */
class Level {
  private readonly uriFolder: string;
  private readonly options: WalkOptions;
  private readonly namesByFolder = new Map<string, string[]>();
  /** For each document's name, the file that has it. */
  private readonly owners = new Map<string, string>();
  private readonly subfolders = new Map<string, Folder[]>();

  constructor(uriFolder: string, options: WalkOptions) {
    this.uriFolder = uriFolder;
    this.options = options;
  }

  async *walk(folders: readonly Folder[]): AsyncGenerator<Files> {
    const { uriFolder, options } = this;
    for (const folder of folders) await this.list(folder);
    for (const [folder, names] of this.namesByFolder) yield { kind: "files", folder, uriFolder, names };
    for (const [name, below] of this.subfolders)
      yield* new Level(`${uriFolder}${name}/`, options).walk(below);
  }

  addFile(folder: string, name: string, type: Dirent | Stats): void {
    if (!type.isFile()) throw new CoppiceError("COPPICE-IO", "This is neither a regular file nor a folder");
    const documentName = unpackedName(name);
    const owner = this.owners.get(documentName);
    if (owner === undefined) {
      this.owners.set(documentName, folder + name);
      addToGroup(this.namesByFolder, folder, name);
    } else if (owner !== folder + name) {
      throw sameUriError(this.uriFolder + documentName, owner);
    }
  }

  private async list(folder: Folder): Promise<void> {
    const { onFailure, dataFolder } = this.options;
    if (folder.path === withSeparator(dataFolder) || folder.realPath === withSeparator(dataFolder)) return;
    const entries = await readdir(folder.path, { withFileTypes: true }).catch((error: unknown) => {
      onFailure(failureOf(error, folder.path));
      return [];
    });
    if (entries.some(({ name }) => name === EXPORT_LIST))
      return addToGroup(this.namesByFolder, folder.path, EXPORT_LIST);
    if (isBackup(folder.path, entries)) return onFailure(failureOf(backupError(IS_BACKUP), folder.path));
    for (const entry of entries) {
      try {
        if (!isHidden(entry.name)) this.addEntry(folder, entry);
      } catch (error) {
        onFailure(failureOf(error, folder.path + entry.name));
      }
    }
  }

  private addEntry(parent: Folder, entry: Dirent): void {
    const type = entry.isSymbolicLink() ? statSync(parent.path + entry.name) : entry;
    if (!type.isDirectory()) return this.addFile(parent.path, entry.name, type);
    const folder = folderAt(parent.path + entry.name, parent);
    if (!leadsBack(folder)) addToGroup(this.subfolders, entry.name.normalize(), folder);
  }
}

/** A user's own file named catalog has no checksum. */
function isBackup(folder: string, entries: readonly Dirent[]): boolean {
  try {
    return entries.some(({ name }) => name === PACKS) && isSealed(readFileSync(folder + CATALOG));
  } catch {
    return false;
  }
}

function folderAt(path: string, parent: Folder | undefined): Folder {
  return { path: withSeparator(path), realPath: withSeparator(realpathSync.native(path)), parent };
}

/** Whether the folder is, or holds, one that the walk came through. Only a symbolic link can do that. */
function leadsBack({ realPath, parent }: Folder): boolean {
  for (let outer = parent; outer !== undefined; outer = outer.parent) {
    if (outer.realPath.startsWith(realPath)) return true;
  }
  return false;
}

function withSeparator(path: string): string {
  return join(path, sep);
}
