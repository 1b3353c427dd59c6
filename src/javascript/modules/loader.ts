import { posix } from "node:path";
import { CoppiceError } from "../../model/errors.ts";
import type { ModuleAccess, ModuleAmp, ModuleSource } from "../../xquery/program.ts";
import type { Realm } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { SandboxScript, scriptOf } from "../../sandbox/script.ts";
import { compileEsModule } from "./es-module.ts";
import { runEsModule } from "./es-runtime.ts";
import type { XQueryLibraries } from "./xquery-libraries.ts";

/** Tried in this order for a path that has none. */
const EXTENSIONS = [".sjs", ".js", ".mjs", ".xqy", ".xq", ".xqm", ".xquery"];

/** A source is the same object for as long as its text is current. */
const scripts = new WeakMap<ModuleSource, SandboxScript>();

/** The modules of one run. Each is evaluated once, and a cycle sees what has been exported so far. */
export class ModuleLoader {
  private readonly realm: Realm;
  private readonly main: ModuleSource;
  private readonly access: ModuleAccess;
  private readonly libraries: XQueryLibraries;
  /** The `module` object of each, by its URI. */
  private readonly loaded = new Map<string, Crossing>();
  /** Spares a `require` in a loop from looking for the file again. */
  private readonly found = new Map<string, ModuleSource>();

  constructor(realm: Realm, main: ModuleSource, access: ModuleAccess, libraries: XQueryLibraries) {
    this.realm = realm;
    this.main = main;
    this.access = access;
    this.libraries = libraries;
  }

  mainModule(): Crossing {
    return this.loaded.get(this.main.uri) ?? this.createModule(this.main);
  }

  /** The `require` function of a module. */
  requireFrom(caller: string = this.main.uri): Crossing {
    return this.realm.sandbox.expose((path) =>
      this.realm.use("get", this.load(this.realm.text(path), caller), "exports"),
    );
  }

  /** Returns the value of an ES module's last expression. */
  runMain(script: SandboxScript): Crossing {
    return this.runEsModule(script, this.mainModule());
  }

  private createModule({ uri, amps = [] }: ModuleSource): Crossing {
    const amp = this.realm.sandbox.expose((callee) => this.amped(callee, amps));
    const module = this.realm.object([
      ["exports", this.realm.use("create")],
      ["amp", amp],
    ]);
    this.loaded.set(uri, module);
    return module;
  }

  /** `module.amp`: the function with the roles of the amp that has its name, if there is one. */
  private amped(callee: Crossing, amps: readonly ModuleAmp[]): Crossing {
    const { realm } = this;
    const name = realm.use("get", callee, "name");
    const roles = amps.find(({ local }) => local === name)?.roles;
    if (!roles) return callee;
    return realm.sandbox.expose((...args) =>
      realm.context.services.withRoles(roles, () => realm.sandbox.call(callee, ...args)),
    );
  }

  private load(path: string, caller: string): Crossing {
    const key = `${caller}\0${path}`;
    const source = this.found.get(key) ?? this.find(path, caller);
    this.found.set(key, source);
    if (this.loaded.has(source.uri)) return this.loaded.get(source.uri);
    const module = this.createModule(source);
    try {
      this.evaluate(source, module, path, caller);
    } catch (error) {
      this.loaded.delete(source.uri);
      throw error;
    }
    return module;
  }

  private find(path: string, caller: string): ModuleSource {
    const isComplete = this.kindOf(path) !== undefined;
    for (const extension of isComplete ? [""] : EXTENSIONS) {
      const source = this.access.load(path + extension, caller);
      if (source) return source;
    }
    if (isComplete || posix.extname(path) === "")
      throw new CoppiceError("XDMP-MODNOTFOUND", `There is no module ${path}`);
    throw new CoppiceError("JS-ILLEGALMODULEPATH", `The extension of ${path} is that of no kind of module`);
  }

  private kindOf(uri: string): string | undefined {
    return (
      this.access.languageOf(uri) ??
      { ".js": "javascript", ".json": "json" }[posix.extname(uri).toLowerCase()]
    );
  }

  private evaluate(source: ModuleSource, module: Crossing, path: string, caller: string): void {
    const { realm } = this;
    const kind = this.kindOf(source.uri);
    if (kind === "javascript-module") {
      this.runEsModule(compiled(source, compileEsModule), module);
    } else if (kind === "javascript") {
      const body = realm.sandbox.run(compiled(source, compileCommonJs));
      realm.sandbox.call(body, realm.use("get", module, "exports"), this.requireFrom(source.uri), module);
    } else if (kind === "json") {
      realm.use("put", module, "exports", realm.use("parse", source.text));
    } else {
      const written = this.kindOf(path) ? path : path + posix.extname(source.uri);
      realm.use("put", module, "exports", this.libraries.load(realm, source, written, caller));
    }
  }

  private runEsModule(script: SandboxScript, module: Crossing): Crossing {
    const { sandbox } = this.realm;
    const { uri } = script.source;
    const load = sandbox.expose((path) => this.load(this.realm.text(path), uri));
    return sandbox.call(
      sandbox.run(scriptOf(runEsModule)),
      sandbox.run(script),
      module,
      load,
      this.requireFrom(uri),
    );
  }
}

function compiled(source: ModuleSource, compile: (source: ModuleSource) => SandboxScript): SandboxScript {
  const script = scripts.get(source) ?? compile(source);
  scripts.set(source, script);
  return script;
}

/** In it, `this` is `exports`. */
function compileCommonJs(source: ModuleSource): SandboxScript {
  const body = `function (exports, require, module) {\n${source.text.replace(/^#!/, "//")}\n}`;
  return new SandboxScript(source, `((body) => (...args) => body.apply(args[0], args))(${body})`, 1);
}
