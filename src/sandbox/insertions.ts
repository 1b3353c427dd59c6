// Code of ours that goes into a user's script is marked, so that an error can name the column that the user sees.

const INSERTED = / \/\*<\*\/.*?(?:\/\*>\*\/|$)/g;

export type Edit = readonly [start: number, end: number, code: string];

/** Blanks each range, and puts its code before it. Every line stays where it is. */
export function edited(text: string, edits: readonly Edit[]): string {
  let result = "";
  let position = 0;
  for (const [start, end, code] of edits.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    result += `${text.slice(position, start)} /*<*/${code}/*>*/${text.slice(start, end).replace(/./g, " ")}`;
    position = end;
  }
  return result + text.slice(position);
}

/** Where a column of an edited line was before. */
export function columnBeforeEdits(line: string, column: number): number {
  return line.slice(0, column - 1).replace(INSERTED, "").length + 1;
}
