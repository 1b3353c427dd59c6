// Saxon-JS lets a stylesheet call any JavaScript that it can see, so it runs in a sandbox. Only text crosses.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { CoppiceError } from "../../model/errors.ts";
import { type Crossing, Sandbox } from "../../sandbox/sandbox.ts";
import { JAVASCRIPT_ERROR, scriptOf } from "../../sandbox/script.ts";
import type { Services } from "../../xquery/context.ts";
import { type Answer, type Parameter, startSaxon } from "./saxon-inside.ts";

/** Gives the text of what a stylesheet includes or reads, or throws. */
export type TextReader = (uri: string) => string;

/** What one transformation can ask for. */
interface Outside {
  readonly read: TextReader;
  /** It takes a call and gives its result, as JSON. */
  readonly callOut: (call: string) => string;
}

const FAILED = "FOXT0002";

/** Each request has services of its own, and so nothing that a stylesheet leaves behind reaches the next. */
const sandboxes = new WeakMap<Services, SaxonSandbox>();

let library: Script | undefined;

export function saxonFor(services: Services): SaxonSandbox {
  const saxon = sandboxes.get(services) ?? new SaxonSandbox(services);
  sandboxes.set(services, saxon);
  return saxon;
}

class SaxonSandbox {
  private readonly sandbox = new Sandbox();
  private readonly evaluateInside: Crossing;
  private outside: Outside | undefined;

  constructor(services: Services) {
    const { sandbox } = this;
    this.evaluateInside = sandbox.call(
      sandbox.run(scriptOf(startSaxon)),
      sandbox.run((library ??= compileLibrary())),
      sandbox.expose((uri) => this.outside?.read(textOf(uri))),
      sandbox.expose((call) => this.outside?.callOut(textOf(call))),
      sandbox.expose((url, base) => urlParts(textOf(url), base === undefined ? base : textOf(base))),
      sandbox.expose((level, message) => services.log(level === "info" ? level : "debug", textOf(message))),
    );
  }

  /** The expression gives a string. Its variables are $p0, $p1 and so on. */
  evaluate(expression: string, parameters: readonly Parameter[], outside: Outside): string {
    const outer = this.outside;
    this.outside = outside;
    let json: Crossing;
    try {
      json = withXsltCode(() =>
        this.sandbox.call(this.evaluateInside, expression, JSON.stringify(parameters)),
      );
    } finally {
      this.outside = outer;
    }
    const answer = JSON.parse(textOf(json)) as Answer;
    if ("result" in answer) return answer.result;
    throw new CoppiceError(answer.code?.replace(/^Q\{.*\}/, "") ?? FAILED, answer.message);
  }
}

/** The package's file as it is, in a function, as Node would load it. */
function compileLibrary(): Script {
  const text = readFileSync(libraryPath(), "utf8");
  const code = `(function ({ require, module, global, process, console, Buffer, URL }) {${text}\n})`;
  return new Script(code, { filename: "saxon-js" });
}

function libraryPath(): string {
  try {
    return createRequire(import.meta.url).resolve("saxon-js");
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw cause;
    throw new CoppiceError("FOXT0004", "XSLT needs the optional package saxon-js: run npm install saxon-js", {
      cause,
    });
  }
}

function withXsltCode(work: () => Crossing): Crossing {
  try {
    return work();
  } catch (cause) {
    const isFromInside = cause instanceof CoppiceError && cause.code === JAVASCRIPT_ERROR;
    throw isFromInside ? new CoppiceError(FAILED, cause.message, { cause }) : cause;
  }
}

/** A stylesheet can change the code around it, so what should be a string may not be. */
function textOf(value: Crossing): string {
  if (typeof value === "string") return value;
  throw new CoppiceError(FAILED, "Saxon-JS gave something other than text");
}

function urlParts(url: string, base: string | undefined): string | undefined {
  if (!URL.canParse(url, base)) return undefined;
  const { href, protocol, pathname } = new URL(url, base);
  return JSON.stringify({ href, protocol, pathname });
}
