import { remembered } from "../../model/remembered.ts";
import { invalidPicture } from "./digits.ts";

export const INVALID_DATE_PICTURE = "FOFD1340";

/** No component is this wide, and padding beyond it would only waste memory. */
const MAX_WIDTH = 10_000;

/** The part of a picture in square brackets, such as [MNn,3-3]. */
export interface Marker {
  readonly component: string;
  /** Empty for the component's default. */
  readonly token: string;
  /** "o" for ordinal, "t" for traditional, "a", "c" or empty. */
  readonly modifier: string;
  readonly minimumWidth: number | undefined;
  readonly maximumWidth: number | undefined;
}

/** Literal text and markers. */
export const parseDatePicture = remembered((picture): readonly (string | Marker)[] => {
  return Array.from(picture.matchAll(/\[\[|\]\]|\[[^[\]]*\]|[^[\]]+|./gs), ([part]) => {
    if (part === "[[" || part === "]]") return part[0];
    if (part === "[" || part === "]")
      throw invalidPicture(picture, `a ${part} has no partner`, INVALID_DATE_PICTURE);
    return part.startsWith("[") ? parseMarker(part) : part;
  });
});

function parseMarker(source: string): Marker {
  const text = source.slice(1, -1).replace(/[ \t\r\n]/g, "");
  const comma = text.lastIndexOf(",");
  const presentation = text.slice(1, comma < 0 ? undefined : comma);
  const modifier = /.([atco])$/s.exec(presentation)?.[1] ?? "";
  const [minimumWidth, maximumWidth] = comma < 0 ? [] : parseWidths(source, text.slice(comma + 1));
  const token = presentation.slice(0, presentation.length - modifier.length);
  return { component: text.slice(0, 1), token, modifier, minimumWidth, maximumWidth };
}

function parseWidths(source: string, text: string): (number | undefined)[] {
  const widths = text.split("-").map((width) => (width === "*" ? undefined : Number(width)));
  const [minimum = 1, maximum = Infinity] = widths;
  if (/^(?:\*|\d+)(?:-(?:\*|\d+))?$/.test(text) && minimum >= 1 && minimum <= Math.min(maximum, MAX_WIDTH))
    return widths;
  throw invalidPicture(
    source,
    `expected a least and a greatest width, from 1 to ${MAX_WIDTH}`,
    INVALID_DATE_PICTURE,
  );
}
