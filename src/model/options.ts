// MarkLogic's two forms of options: values by name, and lists of words such as "descending" and "limit=10".
import { CoppiceError } from "./errors.ts";
import { suggestion, suggestionByPattern } from "./suggestion.ts";
import { quote } from "./types/describe.ts";

export const BOOLEANS = { false: false, true: true, 0: false, 1: true };

/** The meaning of an option's value, or nothing if the option is not given. */
export function choose<Meaning>(
  options: ReadonlyMap<string, string>,
  name: string,
  meanings: Readonly<Record<string, Meaning>>,
): Meaning | undefined {
  const value = options.get(name);
  if (value === undefined) return undefined;
  if (Object.hasOwn(meanings, value)) return meanings[value];
  const known = Object.keys(meanings).filter((key) => !/^\d$/.test(key));
  throw new CoppiceError(
    "XDMP-INVOPTVAL",
    `The option ${name} is one of ${known.join(", ")}, not "${value}"`,
  );
}

export function requireKnownOptions(given: Iterable<string>, known: readonly string[]): void {
  for (const name of given) {
    if (!known.includes(name))
      throw new CoppiceError(
        "XDMP-INVOPTNAM",
        `The option "${name}" is not supported.${suggestion(name, known)} Use: ${known.join(", ")}`,
      );
  }
}

/** The value of the last `name=value` in a list. */
export function settingIn(options: readonly string[], name: string): string | undefined {
  return options.findLast((option) => option.startsWith(`${name}=`))?.slice(name.length + 1);
}

/** `subject` is what takes the list, such as a function's name. */
export function requireListedOptions(subject: string, options: readonly string[], known: RegExp): void {
  const unknown = options.find((option) => !known.test(option));
  if (unknown === undefined) return;
  throw new CoppiceError(
    "XDMP-OPTION",
    `${subject} does not support the option ${quote(unknown)}.${suggestionByPattern(unknown, known)}`,
  );
}
