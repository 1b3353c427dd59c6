import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { decodeModule } from "../formats/module-text.ts";
import type { Limits } from "../pool/limits.ts";
import { OutputRelay, type TextSink } from "./output-relay.ts";
import type { Language, MainModule, Modules, Runnable } from "../xquery/runnable.ts";
import type { StatementInput, StatementResult } from "./requests.ts";
import type { Session } from "./session.ts";

interface ModuleRun extends Runnable {
  readonly limits: Limits;
  readonly database?: string;
}

export interface ModulePlace {
  readonly root?: string;
  /** The name of a modules database. Without one, modules are files. */
  readonly modules?: string;
  readonly readFiles?: boolean;
}

/**
 * The modules root is the file's folder unless one is given. With a modules database, a name that is
 * no file's is a path in that database.
 */
export function moduleInFile(file: string, place: ModulePlace): MainModule {
  const modules = modulesAt(place, dirname(file));
  const uri = resolve(file);
  if (modules.database === undefined) return { path: uri, modules };
  if (statSync(uri, { throwIfNoEntry: false })?.isFile())
    return { code: decodeModule(readFileSync(uri), uri), uri, modules };
  return { path: modules.root.replace(/\/?$/, "/") + file.replace(/^\//, ""), modules };
}

/** The modules root is the current folder unless one is given. */
export function moduleOfCode(code: string, place: ModulePlace, language: Language = "xquery"): MainModule {
  return { code, language, modules: modulesAt(place, ".") };
}

/** The users of the command and the library own their files, so by default their queries may read them. */
function modulesAt({ root, modules: database, readFiles = true }: ModulePlace, folder: string): Modules {
  return {
    root: database === undefined ? resolve(root ?? folder) : (root ?? "/"),
    database,
    readsFiles: readFiles,
  };
}

/** Runs a module, and writes its results as text, an item on each line. Resolves to the last statement's result. */
export function runToText(
  session: Session,
  run: ModuleRun,
  sink: TextSink,
  output: "text" | "jsonl" = "text",
): Promise<StatementResult> {
  return eachStatement(session, run, async (submit) => {
    const relay = new OutputRelay(({ data }) => data === "" || sink(data as string));
    const result = await submit(output, relay);
    await relay.finish(result);
    return result;
  });
}

/** Runs a module, and returns its results as JavaScript values. */
export async function runToValues(session: Session, run: ModuleRun): Promise<unknown[]> {
  const values: unknown[][] = [];
  await eachStatement(session, run, async (submit) => {
    const result = await submit("values");
    values.push(result.values ?? []);
    return result;
  });
  return values.flat();
}

type SubmitStatement = (output: StatementInput["output"], relay?: OutputRelay) => Promise<StatementResult>;

/** The statements of a module are one job, and each is committed before the next starts. */
async function eachStatement(
  session: Session,
  { limits, database, ...runnable }: ModuleRun,
  runOne: (submit: SubmitStatement) => Promise<StatementResult>,
): Promise<StatementResult> {
  const job = session.newJob();
  let result: StatementResult = { next: 0, options: runnable.options };
  while (result.next !== undefined) {
    const rest = { ...runnable, statement: result.next, options: result.options };
    result = await runOne((output, relay) =>
      session.statements.run({ output, ...rest }, { limits, database }, () => ({
        output: relay?.write,
        job,
      })),
    );
  }
  return result;
}
