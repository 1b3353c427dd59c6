import { CoppiceError } from "../model/errors.ts";
import type { Item } from "../model/item.ts";
import type { XMap } from "../model/map.ts";
import { atomicType, type SequenceType } from "../model/sequence-type.ts";
import { convert } from "../model/types/convert.ts";
import { quote } from "../model/types/describe.ts";

/** An entry of a W3C options map, converted to its type. */
export function option(
  options: XMap | undefined,
  name: string,
  type: SequenceType,
): readonly Item[] | undefined {
  const value = options?.get(name);
  return value && convert(value, type, `the option "${name}"`);
}

export function booleanOption(options: XMap | undefined, name: string): boolean {
  return option(options, name, atomicType("xs:boolean"))?.[0] === true;
}

/** One of `choices`, of which the first is the default. Any other value raises the error `code`. */
export function choiceOption<Choice extends string>(
  options: XMap | undefined,
  name: string,
  choices: readonly Choice[],
  code: string,
): Choice {
  const value = String(option(options, name, atomicType("xs:string"))?.[0] ?? choices[0]);
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw new CoppiceError(code, `The option "${name}" is ${quote(value)}, not one of ${choices.join(", ")}`);
}
