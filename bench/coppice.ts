import path from "node:path";
import { type Engine, QUERIES } from "./engine.ts";

export const CLI = path.join(import.meta.dirname, "../dist/cli.js");

export const coppiceCommand = (folder: string, ...args: string[]) => [
  process.execPath,
  CLI,
  ...args,
  "--data",
  folder,
];

export function coppice(folder: string): Engine {
  const command = (...args: string[]) => coppiceCommand(folder, ...args);
  const run = (query: string) => command("run", "-e", query);
  return {
    name: "coppice",
    folder,
    configure: (file) => command("config", "apply", file),
    load: (input, splitAt) => command("load", input, ...(splitAt ? ["--split", splitAt] : [])),
    search: run,
    giveToys: (_, extension) => command("run", path.join(QUERIES, `santa/coppice.${extension}`)),
    start: () => run("1+1"),
  };
}
