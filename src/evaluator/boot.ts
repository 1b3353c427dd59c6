// Compiling the evaluator's code takes longer than starting Node. So that code is one CommonJS
// bundle, and V8's bytecode for it is kept beside it, where that folder can be written.

// An import of these would load all that they export lazily.
const fs = process.getBuiltinModule("node:fs");
const { Module } = process.getBuiltinModule("node:module");
const { Script } = process.getBuiltinModule("node:vm");
const { setFlagsFromString } = process.getBuiltinModule("node:v8");
const { crc32 } = process.getBuiltinModule("node:zlib");

const require = Module.createRequire(import.meta.url);
const filename = require.resolve("./evaluator-main.cjs");
const code = fs.readFileSync(filename);
const source = `(function (exports, require, module, __filename) {${code.toString()}\n})`;
// V8 checks its own version and flags, but of the source only the length. The bytecode holds the file's name.
const cacheFile = `${filename}.${crc32(code, crc32(filename)).toString(16)}-${process.version}.bytecode`;

function compile(): InstanceType<typeof Script> {
  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
  const script = cachedData && new Script(source, { filename, cachedData });
  if (script && !script.cachedDataRejected) return script;
  try {
    return compileAndCache();
  } catch {
    return script ?? new Script(source, { filename });
  }
}

function compileAndCache(): InstanceType<typeof Script> {
  fs.accessSync(import.meta.dirname, fs.constants.W_OK);
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  const temporary = `${cacheFile}.${process.pid}`;
  fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
  fs.renameSync(temporary, cacheFile);
  return script;
}

// The chunks that the bundle loads on use require it in turn.
const bundle = (require.cache[filename] = Object.assign(new Module(filename), { filename, loaded: true }));
(compile().runInThisContext() as (...args: unknown[]) => void)(bundle.exports, require, bundle, filename);
