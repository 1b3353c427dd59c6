import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";

// JavaScript reads two digits after a $.
const MAX_REFERENCE = 99;

/** Rewrites fn:replace's replacement in JavaScript's syntax, for a pattern with that many groups. */
export function translateReplacement(replacement: string, groups: number): string {
  if (!replacement.includes("$") && !replacement.includes("\\")) return replacement;
  return replacement.replace(/\\[\\$]?|\$\d*/g, (token) => {
    if (token.length === 1) {
      throw new CoppiceError("FORX0004", `The replacement ${quote(replacement)} has a stray ${token}`);
    }
    if (token.startsWith("$")) return groupReference(token.slice(1), groups);
    return token === "\\$" ? "$$" : "\\";
  });
}

/** Digits that would name a group beyond the last are plain text. */
function groupReference(digits: string, groups: number): string {
  let length = digits.length;
  while (Number(digits.slice(0, length)) > Math.max(groups, 9)) length--;
  const group = Number(digits.slice(0, length));
  if (group > MAX_REFERENCE) {
    throw new CoppiceError(
      "FORX0004",
      `A replacement can refer to groups up to $${MAX_REFERENCE}, not $${group}`,
    );
  }
  const reference = group === 0 ? "$&" : group > groups ? "" : `$${String(group).padStart(2, "0")}`;
  return reference + digits.slice(length);
}
