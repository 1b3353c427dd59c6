import { closest, distance } from "fastest-levenshtein";
import { describeCharacter, remarkOnInvisible } from "./characters.ts";

const MAX_COMPARED_LENGTH = 200;
const OPTION_CHARACTERS = [..."abcdefghijklmnopqrstuvwxyz-"];

/** A sentence to append to a message about an unknown name, or "" if no known name is near it. */
export function suggestion(name: string, known: Iterable<string>): string {
  const candidates = [...known].filter((candidate) => candidate !== name);
  const remark = remarkOnInvisible(name);
  if (candidates.length === 0 || name.length > MAX_COMPARED_LENGTH) return remark;
  const nearest = closest(name, candidates);
  const localLength = name.length - name.indexOf(":") - 1;
  const tolerance = Math.min(3, Math.ceil(localLength / 3));
  return distance(name, nearest) <= tolerance
    ? `${remark || remarkOnLookalike(name, nearest)} Did you mean ${nearest}?${remarkOnInvisible(nearest)}`
    : remark;
}

/** As `suggestion`, where a pattern says what is known. It finds what is one slip of the hand away. */
export function suggestionByPattern(name: string, known: RegExp): string {
  if (name.length > MAX_COMPARED_LENGTH) return "";
  const slips = Array.from({ length: name.length + 1 }, (_, index) => {
    const [head, tail] = [name.slice(0, index), name.slice(index)];
    const swapped = head + tail.charAt(1) + tail.charAt(0) + tail.slice(2);
    return [
      swapped,
      ...["", ...OPTION_CHARACTERS].flatMap((letter) => [
        head + letter + tail,
        head + letter + tail.slice(1),
      ]),
    ];
  });
  return suggestion(
    name,
    slips.flat().filter((slip) => known.test(slip)),
  );
}

/** A Cyrillic letter, say, among Latin ones. */
function remarkOnLookalike(name: string, nearest: string): string {
  const code = [...name]
    .find((character) => character > "\x7f" && !nearest.includes(character))
    ?.codePointAt(0);
  return code === undefined ? "" : ` The name contains ${describeCharacter(code)}.`;
}
