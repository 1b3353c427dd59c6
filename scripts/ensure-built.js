// Installs and builds, if either is out of date. Plain JavaScript, as it runs before anything is installed.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";

const modified = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isStale = (output, inputs) => inputs.some((input) => modified(input) > modified(output));
// Standard output stays free for the command that follows.
const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

// npm runs "prepare" at the end of an install, and also for `npx coppice` in a clone.
const isInstalled = process.env.npm_lifecycle_event === "prepare";
if (!isInstalled && isStale("node_modules/.package-lock.json", ["package-lock.json"])) {
  run("npm install --no-save --include=dev --no-audit --no-fund");
}

const sources = ["src", "console"].flatMap((folder) =>
  readdirSync(folder, { recursive: true }).map((file) => path.join(folder, file)),
);
// The declarations are written last, so they also show that the build finished.
if (
  isStale("dist/types/javascript.d.ts", [...sources, "package.json", "package-lock.json", "tsdown.config.ts"])
) {
  run("npm run build");
}
