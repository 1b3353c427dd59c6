import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { maven } from "../bench/maven.ts";

/** A copy of one of the folders here, with the jars that its pom.xml names. */
export class JavaProject {
  readonly folder: string;
  private readonly jars: string;

  constructor(name: string, scratch: string) {
    this.folder = resolve(scratch, name);
    this.jars = join(this.folder, "jars");
    cpSync(join(import.meta.dirname, name), this.folder, { recursive: true });
    maven(
      "dependency:copy-dependencies",
      `-DoutputDirectory=${this.jars}`,
      "--file",
      join(this.folder, "pom.xml"),
    );
  }

  /** The arguments name a source file or a main class. Returns the standard output. */
  async run(args: readonly string[], properties: object = {}, subfolder = ""): Promise<string> {
    const flags = Object.entries(properties).map(([name, value]) => `-D${name}=${value}`);
    // These runs are too short to gain from the optimizing compiler.
    const command = [...flags, "-XX:TieredStopAtLevel=1", "-cp", join(this.jars, "*"), ...args];
    return (await promisify(execFile)("java", command, { cwd: join(this.folder, subfolder) })).stdout;
  }
}
