import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Rolldown } from "tsdown";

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

export default defineConfig({
  entry: { cli: "src/cli/main.ts", index: "src/index.ts", evaluator: "src/evaluator/main.ts" },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  // Running processes load chunks on use. Pass --clean to drop those of earlier builds.
  clean: false,
  report: false,
  logLevel: "warn",
  plugins: [replaceAtomically],
});
