// This function's text is run inside a sandbox. It can use nothing from outside itself.

type Exports = Record<string, unknown>;

interface Module {
  exports: Exports;
  isEsModule?: boolean;
}

/** What the code from es-module.ts calls in place of its import and export declarations. */
interface Linker {
  result: unknown;
  export(name: string, get: () => unknown): void;
  /** `bindings` pairs what is imported, a name or "*", with the name that it gets here. */
  import(path: string, bindings: [imported: string, local: string][]): void;
  reexport(path: string, bindings: [imported: string, exported: string][]): void;
  reexportAll(path: string): void;
}

/** Returns the value of the module's last expression, or else its default export. */
export function runEsModule(
  withImports: (this: object) => (linker: Linker, require: unknown) => void,
  module: Module,
  load: (path: string) => Module,
  require: unknown,
): unknown {
  const imports = Object.create(null) as object;
  const define = (target: object, name: string, get: () => unknown): void =>
    void Object.defineProperty(target, name, { get, enumerable: true });

  function bind(target: object, path: string, bindings: [string, string][]): void {
    const { exports, isEsModule } = load(path);
    for (const [name, as] of bindings) {
      const isWhole = name === "*" || (name === "default" && !isEsModule);
      if (!isWhole && !(name in Object(exports)))
        throw new SyntaxError(`The module ${path} exports no "${name}"`);
      define(target, as, () => (isWhole ? exports : exports[name]));
    }
  }

  const linker: Linker = {
    result: undefined,
    export: (name, get) => define(module.exports, name, get),
    import: (path, bindings) => bind(imports, path, bindings),
    reexport: (path, bindings) => bind(module.exports, path, bindings),
    reexportAll(path) {
      const names = Object.keys(load(path).exports).filter(
        (name) => name !== "default" && !Object.hasOwn(module.exports, name),
      );
      linker.reexport(
        path,
        names.map((name) => [name, name]),
      );
    },
  };
  module.isEsModule = true;
  withImports.call(imports)(linker, require);
  return linker.result ?? module.exports.default;
}
