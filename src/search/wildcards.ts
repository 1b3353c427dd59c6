/** `*` stands for any characters and `?` for one. Unlike a regular expression, it backtracks only to the last `*`. */
export function matchesWildcards(pattern: string, text: string): boolean {
  let star = -1;
  let resume = 0;
  let index = 0;
  for (let at = 0; at < text.length;) {
    if (pattern[index] === "*") {
      star = index++;
      resume = at;
    } else if (pattern[index] === "?" || pattern[index] === text[at]) {
      at += pattern[index++] === "?" && (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    } else if (star >= 0) {
      index = star + 1;
      at = ++resume;
    } else {
      return false;
    }
  }
  while (pattern[index] === "*") index++;
  return index === pattern.length;
}
