export interface ExactJson {
  readonly parse: (text: string) => unknown;
  /** Like `JSON.stringify`, but what has no JSON form is `null`. */
  readonly stringify: (value: unknown) => string;
}

/** JSON in which an integer past 2^53 is a BigInt. It also runs in sandboxes, so it uses nothing from outside itself. */
export function createExactJson(): ExactJson {
  const { parse, stringify } = JSON;
  /** On its way through `JSON`, a BigInt is a string that starts with this. */
  const MARK = `bigint${Math.random().toString(36).slice(2)}:`;
  const MARKED = new RegExp(`"${MARK}(-?\\d+)"`, "g");
  const LONG_INTEGER = /(?<![\d.])\d{16}/;
  const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
  let expectsBigInts = false;

  const markToken = (token: string): string =>
    /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${MARK}${token}"` : token;
  const mark = (_: string, value: unknown): unknown => (typeof value === "bigint" ? MARK + value : value);
  const unmark = (_: string, value: unknown): unknown =>
    typeof value === "string" && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value;

  return {
    parse(text): unknown {
      const marked = LONG_INTEGER.test(text) ? text.replace(STRING_OR_NUMBER, markToken) : text;
      return marked.length === text.length ? parse(text) : parse(marked, unmark);
    },
    stringify(value) {
      try {
        if (!expectsBigInts) return stringify(value) ?? "null";
      } catch {
        // A replacer is slow, so none is used until it is needed. Any other error comes again.
        expectsBigInts = true;
      }
      return stringify(value, mark)?.replace(MARKED, "$1") ?? "null";
    },
  };
}

export const exactJson = createExactJson();
