import { mimetypeOf } from "../../formats/mimetypes.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { ModuleSource } from "../../xquery/program.ts";
import type { Language, Modules } from "../../xquery/runnable.ts";
import type { RequestContext } from "../context.ts";
import { ampsOf } from "./amps.ts";
import { databaseShelf } from "./database-shelf.ts";
import { folderShelf } from "./folder-shelf.ts";
import type { Shelf } from "./shelf.ts";

const LANGUAGES: ReadonlyMap<string, Language> = new Map([
  ["application/vnd.marklogic-xdmp", "xquery"],
  ["application/vnd.marklogic-javascript", "javascript"],
  ["application/vnd.marklogic-js-module", "javascript-module"],
]);

/** What modules load besides those of a language. */
const OTHER_CODE = /\.(js|json|xml|xslt?)$/i;

export type ModuleUser = Pick<RequestContext, "snapshot" | "principal">;

export interface VersionedSource extends ModuleSource {
  /** Absent for ad hoc code. */
  readonly version?: string;
}

/** Finds the modules that imports, invokes and spawns name, in a folder or a modules database. */
export class ModuleResolver {
  private readonly modules: Modules;
  private readonly shelf: Shelf;
  private readonly context: ModuleUser;

  constructor(modules: Modules, context: ModuleUser) {
    const { root, database } = modules;
    this.modules = modules;
    this.context = context;
    this.shelf =
      database === undefined
        ? folderShelf(root)
        : databaseShelf(root, context.snapshot(database), context.principal);
  }

  /** A path that starts with a slash is taken from the root. Any other is tried beside the caller first. */
  find(path: string, caller: string | undefined): string | undefined {
    const starts = path.startsWith("/") || caller === undefined ? [undefined] : [caller, undefined];
    const uris = starts.flatMap((start) => this.shelf.locate(path, start) ?? []);
    if (uris.length === 0) throw notFound(`The module ${path} is outside the modules root, ${this.place}`);
    return uris.find((uri) => this.shelf.versionOf(uri) !== undefined);
  }

  require(path: string, caller: string | undefined): string {
    const uri = this.find(path, caller);
    if (uri === undefined) throw notFound(`There is no module ${path} under ${this.place}`);
    return uri;
  }

  read(uri: string): VersionedSource {
    const version = this.shelf.versionOf(uri);
    // A syntax error would quote any other file.
    if (this.modules.database === undefined && !OTHER_CODE.test(uri) && !this.languageOf(uri))
      this.context.principal.require("coppice-file-access");
    if (version !== undefined) return { uri, version, text: this.shelf.read(uri), amps: this.ampsOf(uri) };
    const { database } = this.modules;
    throw notFound(`There is no module ${database === undefined ? `file ${uri}` : `${uri} in ${database}`}`);
  }

  /** By the mimetype of its extension. */
  languageOf(uri: string): Language | undefined {
    return LANGUAGES.get(mimetypeOf(uri, this.context.snapshot().configuration.server.mimetype).name);
  }

  isCurrent({ uri, version, amps }: VersionedSource): boolean {
    if (version === undefined) return true;
    return version === this.shelf.versionOf(uri) && JSON.stringify(amps) === JSON.stringify(this.ampsOf(uri));
  }

  /** Without a URI, that of ad hoc code. */
  baseUriOf(uri: string | undefined): string {
    return this.shelf.baseUriOf(uri);
  }

  private ampsOf(uri: string): ModuleSource["amps"] {
    return ampsOf(this.context.snapshot().configuration, this.modules, uri);
  }

  private get place(): string {
    const { root, database } = this.modules;
    if (database === undefined) return root;
    return `${root} in the database ${database}${this.context.principal.isAdmin ? "" : " that the user may execute"}`;
  }
}

function notFound(message: string): CoppiceError {
  return new CoppiceError("XDMP-MODNOTFOUND", message);
}
