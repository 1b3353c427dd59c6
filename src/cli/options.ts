// What the declarations of several commands share.
import { type Command, InvalidArgumentError } from "commander";

export function withLimits(command: Command): Command {
  return command
    .option("--time-limit <seconds>", "for each statement and task (default: 600)", Number)
    .option("--memory-limit <megabytes>", "for each statement and task (default: 2048)", Number);
}

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(text);
}

export function nonEmpty(value: string): string {
  if (value === "") throw new InvalidArgumentError("It cannot be empty.");
  return value;
}

/** For an option that can be given several times. */
export function repeated<Value>(read: (text: string) => Value): (text: string, earlier?: Value[]) => Value[] {
  return (text, earlier = []) => [...earlier, read(text)];
}
