import { readFileSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { decodeText } from "../formats/encoding.ts";
import { builtins } from "../functions/index.ts";
import type { MainModule } from "../host/requests.ts";
import { CoppiceError } from "../model/errors.ts";
import { compile } from "../xquery/index.ts";
import type { ModuleLoader, ModuleSource, Program } from "../xquery/program.ts";
import { checkIsXQuery, findModule, statFile } from "./module-paths.ts";

/** What errors call code that is in no file. */
const AD_HOC_URI = "<query>";
const MAX_CACHED_PROGRAMS = 256;
/** File times are coarse: a file read this soon after a change can change again without showing it. */
const TIMESTAMP_MILLISECONDS = 20;

interface Source extends ModuleSource {
  /** Absent for ad hoc code. */
  readonly stats?: Stats;
  readonly readAt: number;
}

interface Compiled {
  readonly program: Program;
  readonly sources: ReadonlyMap<string, Source>;
}

/** The least recently used is first. */
const cache = new Map<string, Compiled>();

/** Compiles a module unless it is cached, and adds the line of source to an error from that or from `use`. */
export function withProgram<Result>(module: MainModule, use: (program: Program) => Result): Result {
  const key =
    "file" in module ? `file\0${module.root}\0${module.file}` : `code\0${module.root}\0${module.code}`;
  let compiled = cache.get(key);
  cache.delete(key);
  if (!compiled || [...compiled.sources.values()].some(mayHaveChanged)) compiled = compileModule(module);
  if (cache.size === MAX_CACHED_PROGRAMS) cache.delete(cache.keys().next().value as string);
  cache.set(key, compiled);
  const { program, sources } = compiled;
  return withSourceLines(sources, () => use(program));
}

function compileModule(module: MainModule): Compiled {
  const main = "file" in module ? readSource(module.file) : { uri: AD_HOC_URI, text: module.code, readAt: 0 };
  const sources = new Map<string, Source>([[main.uri, main]]);
  const loadModules: ModuleLoader = (_namespace, locations, importer) =>
    locations.flatMap((location) => {
      const file = findModule(location, importer, module.root);
      if (file === undefined) return [];
      const source = sources.get(file) ?? readSource(file);
      sources.set(file, source);
      return [source];
    });
  const baseUri = pathToFileURL("file" in module ? module.file : module.root + sep).href;
  const options = { functions: builtins, uri: main.uri, baseUri, loadModules };
  return { program: withSourceLines(sources, () => compile(main.text, options)), sources };
}

function readSource(file: string): Source {
  const readAt = Date.now();
  const stats = statFile(file);
  if (!stats) throw new CoppiceError("XDMP-MODNOTFOUND", `There is no module file ${file}`);
  checkIsXQuery(file);
  return { uri: file, text: decodeText(readFileSync(file), { uri: file }), stats, readAt };
}

function mayHaveChanged({ uri, stats, readAt }: Source): boolean {
  if (!stats) return false;
  const now = statFile(uri);
  const same = now?.ctimeMs === stats.ctimeMs && now.ino === stats.ino && now.size === stats.size;
  return !same || Math.abs(readAt - stats.ctimeMs) < TIMESTAMP_MILLISECONDS;
}

function withSourceLines<Result>(sources: Compiled["sources"], action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof CoppiceError && error.location?.uri !== undefined) {
      error.sourceLine ??= sources.get(error.location.uri)?.text.split(/\r\n?|\n/)[error.location.line - 1];
    }
    throw error;
  }
}
