import { decodeAscii } from "../model/nodes/bytes.ts";
import { codePointsOf, textOfCodePoints } from "./text.ts";

const DROP = -1;
const ASCII_SIZE = 128;

const scratch = Buffer.allocUnsafe(4096);

/** What fn:translate does to each code point. */
class Translation {
  readonly from: string;
  readonly to: string;
  private readonly ascii = new Int32Array(ASCII_SIZE).map((_, code) => code);
  private readonly others = new Map<number, number>();

  constructor(from: string, to: string) {
    this.from = from;
    this.to = to;
    const sources = codePointsOf(from);
    const targets = codePointsOf(to);
    // Backwards, because the first occurrence of a character decides.
    for (let index = sources.length - 1; index >= 0; index--) {
      const target = targets.at(index) ?? DROP;
      if (sources[index] < ASCII_SIZE) this.ascii[sources[index]] = target;
      else this.others.set(sources[index], target);
    }
  }

  apply(text: string): string {
    return this.applyToShortAscii(text) ?? this.applyToAny(text);
  }

  /** Allocates only the result. Undefined if the text is long, or if it or the result is not ASCII. */
  private applyToShortAscii(text: string): string | undefined {
    if (text.length > scratch.length) return undefined;
    const { ascii } = this;
    const bytes = scratch;
    let length = 0;
    for (let index = 0, end = text.length; index < end; index++) {
      const code = text.charCodeAt(index);
      const target = code < ASCII_SIZE ? ascii[code] : code;
      if (target >= ASCII_SIZE) return undefined;
      bytes[length] = target;
      length += Number(target !== DROP);
    }
    return decodeAscii(bytes, length);
  }

  private applyToAny(text: string): string {
    const codes: number[] = [];
    for (const code of codePointsOf(text)) {
      const target = code < ASCII_SIZE ? this.ascii[code] : (this.others.get(code) ?? code);
      if (target !== DROP) codes.push(target);
    }
    return textOfCodePoints(codes);
  }
}

const REMEMBERED = 8;
const recent: Translation[] = [];

export function translate(text: string, from: string, to: string): string {
  let translation = recent.find((known) => known.from === from && known.to === to);
  if (translation === undefined) {
    translation = new Translation(from, to);
    if (recent.unshift(translation) > REMEMBERED) recent.pop();
  }
  return translation.apply(text);
}
