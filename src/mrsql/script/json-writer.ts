// This function's text is run inside the sandbox. It can use nothing from outside itself.
import type { ExactJson } from "../exact-json.ts";

export interface JsonWriter {
  /** In bytes. Setting it takes back what was written after. */
  length: number;
  text(text: string): void;
  value(value: unknown): void;
  bytes(): Uint8Array;
}

/** Writes the UTF-8 of what `json.stringify` would give, but more quickly for plain data. */
export function createJsonWriter(json: ExactJson): JsonWriter {
  const [SPACE, QUOTE, COMMA, MINUS, POINT, ZERO, COLON, BACKSLASH, TILDE] = Array.from(
    ' ",-.0:\\~',
    (character) => character.charCodeAt(0),
  );
  const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = Array.from("[]{}", (character) =>
    character.charCodeAt(0),
  );
  /** Anything deeper may be circular, which `json.stringify` reports. */
  const MAX_DEPTH = 64;
  /** Enough for a number, and the punctuation around it. */
  const SPARE_BYTES = 32;
  // Taken now, before a script can replace them.
  const { keys, getPrototypeOf, prototype: plainPrototype } = Object;
  const { isArray } = Array;
  let buffer = new Uint8Array(2 ** 16);
  let end = 0;

  function reserve(count: number): void {
    if (end + count + SPARE_BYTES <= buffer.length) return;
    const larger = new Uint8Array(2 * (end + count + SPARE_BYTES));
    larger.set(buffer);
    buffer = larger;
  }

  function byte(code: number): void {
    reserve(1);
    buffer[end++] = code;
  }

  function text(characters: string): void {
    reserve(characters.length * 3);
    for (let index = 0; index < characters.length; index++) {
      const code = characters.charCodeAt(index);
      if (code < 0x80) buffer[end++] = code;
      else if (multibyte(characters.codePointAt(index) as number) === 4) index++;
    }
  }

  /** Returns the number of bytes. */
  function multibyte(code: number): number {
    const following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    buffer[end++] = (0xff80 >> following) | (code >> (6 * following));
    for (let shift = 6 * (following - 1); shift >= 0; shift -= 6)
      buffer[end++] = 0x80 | ((code >> shift) & 0x3f);
    return following + 1;
  }

  function string(characters: string): void {
    reserve(characters.length);
    const target = buffer;
    let at = end;
    target[at++] = QUOTE;
    for (let index = 0; index < characters.length; index++) {
      const code = characters.charCodeAt(index);
      if (code < SPACE || code > TILDE || code === QUOTE || code === BACKSLASH)
        return text(json.stringify(characters));
      target[at++] = code;
    }
    target[at++] = QUOTE;
    end = at;
  }

  /** Counts and sums of money, which have two decimals at most, need no general conversion. */
  function number(amount: number): void {
    const magnitude = Math.abs(amount);
    const cents = (magnitude * 100 + 0.5) | 0;
    if (cents / 100 !== magnitude) return text(Number.isFinite(amount) ? String(amount) : "null");
    reserve(0);
    if (amount < 0) buffer[end++] = MINUS;
    const whole = (cents / 100) | 0;
    for (let rest = whole; rest >= 10; rest = (rest / 10) | 0) end++;
    for (let rest = whole, at = end++; ; rest = (rest / 10) | 0) {
      buffer[at--] = ZERO + (rest % 10);
      if (rest < 10) break;
    }
    if (cents % 100 === 0) return;
    buffer[end++] = POINT;
    buffer[end++] = ZERO + (((cents % 100) / 10) | 0);
    if (cents % 10 !== 0) buffer[end++] = ZERO + (cents % 10);
  }

  function array(members: unknown[], depth: number): void {
    byte(OPEN_BRACKET);
    for (let index = 0; index < members.length; index++) {
      if (index > 0) byte(COMMA);
      value(members[index], depth);
    }
    byte(CLOSE_BRACKET);
  }

  function object(members: Record<string, unknown>, depth: number): void {
    byte(OPEN_BRACE);
    const start = end;
    for (const key of keys(members)) {
      const member = members[key];
      if (member === undefined || typeof member === "function" || typeof member === "symbol") continue;
      if (end > start) byte(COMMA);
      string(key);
      byte(COLON);
      value(member, depth);
    }
    byte(CLOSE_BRACE);
  }

  function value(given: unknown, depth = 0): void {
    if (typeof given === "string") return string(given);
    if (typeof given === "number") return number(given);
    if (typeof given !== "object" || given === null) {
      return text(
        typeof given === "function" || typeof given === "symbol"
          ? "null"
          : String((given as boolean | bigint | null) ?? null),
      );
    }
    const members = given as Record<string, unknown>;
    if (depth < MAX_DEPTH && typeof members.toJSON !== "function") {
      if (isArray(given)) return array(given, depth + 1);
      if (getPrototypeOf(given) === plainPrototype) return object(members, depth + 1);
    }
    text(json.stringify(given));
  }

  return {
    text,
    value,
    bytes: () => buffer.subarray(0, end),
    get length() {
      return end;
    },
    set length(length) {
      end = length;
    },
  };
}
