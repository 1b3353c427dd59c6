import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { print, UsageError } from "./report.ts";

/** Beside dist/, in a clone as in the package. */
const EXAMPLES = join(import.meta.dirname, "../examples");

/** Copies an example into a new folder of its name. Without a name, it lists them. */
export async function example(name: string | undefined): Promise<void> {
  const names = readdirSync(EXAMPLES);
  if (name === undefined) return void (await print(`${names.join("\n")}\n`));
  if (!names.includes(name)) throw new UsageError(`There is no example ${name}, only ${names.join(", ")}`);
  if (existsSync(name)) throw new UsageError(`./${name} exists already. Remove it to start afresh`);
  cpSync(join(EXAMPLES, name), name, { recursive: true });
  await print(`Copied the example to ./${name}\n`);
}
