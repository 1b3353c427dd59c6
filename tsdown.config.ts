import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";

/** Lets a build run while an earlier one is in use: each file appears whole, and entries last. */
const replaceAtomically: Rolldown.Plugin = {
  name: "replace-atomically",
  generateBundle({ dir = "dist" }, bundle) {
    mkdirSync(dir, { recursive: true });
    const chunks = Object.values(bundle).filter((file) => file.type === "chunk");
    for (const { fileName, code } of chunks.sort((a, b) => Number(a.isEntry) - Number(b.isEntry))) {
      const temporary = join(dir, `.${fileName}.${process.pid}`);
      writeFileSync(temporary, code, { mode: code.startsWith("#!") ? 0o755 : 0o644 });
      renameSync(temporary, join(dir, fileName));
      delete bundle[fileName];
    }
  },
};

/** See src/functions/load-now.ts. */
const requireAtOnce: Rolldown.Plugin = {
  name: "require-at-once",
  renderChunk: (code) =>
    code.replace(/(loadNow\(\(\) => )Promise\.resolve\(\)\.then\(\(\) => (require\([^)]*\))\)/g, "$1$2"),
};

const common: UserConfig = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  // Running processes load chunks on use. Pass --clean to drop those of earlier builds.
  clean: false,
  report: false,
  logLevel: "warn",
  plugins: [requireAtOnce, replaceAtomically],
};

/** What a process runs is CommonJS, for a quick start. Each has a build of its own, which makes for fewer chunks. */
function program(name: string): UserConfig {
  return {
    ...common,
    entry: { [`${name}-main`]: `src/${name}/main.ts` },
    format: "cjs",
    checks: { legacyCjs: false },
    outputOptions: {
      dynamicImportInCjs: false,
      comments: false,
      // With any group, the bundler's helpers get a chunk of their own, instead of dragging in a large one.
      codeSplitting: { groups: [{ name: "launch", test: /pool.launch/ }] },
    },
  };
}

export default defineConfig([
  { ...common, entry: { index: "src/index.ts", cli: "src/cli/boot.ts", evaluator: "src/evaluator/boot.ts" } },
  program("cli"),
  program("evaluator"),
]);
