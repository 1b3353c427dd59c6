import { multiply } from "../../model/arithmetic.ts";
import { Decimal } from "../../model/atomic/decimal.ts";
import { isFloating, isNaNValue, type Numeric, toDecimal } from "../../model/atomic/numbers.ts";
import type { DecimalFormat } from "../../model/decimal-format.ts";
import { remembered } from "../../model/remembered.ts";
import { writeDigits, writeFraction } from "./digits.ts";
import { type NumberPicture, parseNumberPicture } from "./number-picture.ts";

const parsers = new WeakMap<DecimalFormat, (text: string) => [NumberPicture, NumberPicture]>();

export function formatNumber(value: Numeric, pictureText: string, format: DecimalFormat): string {
  let parse = parsers.get(format);
  if (!parse) parsers.set(format, (parse = remembered((text) => parseNumberPicture(text, format))));
  const [positive, negative] = parse(pictureText);
  if (isNaNValue(value)) return format.NaN;
  const picture = isNegative(value) ? negative : positive;
  const size = sizeOf(picture.multiplier === 1 ? value : (multiply(value, picture.multiplier) as Numeric));
  return (
    picture.prefix + (size === undefined ? format.infinity : write(size, picture, format)) + picture.suffix
  );
}

function isNegative(value: Numeric): boolean {
  return isFloating(value) ? value.value < 0 || Object.is(value.value, -0) : toDecimal(value).unscaled < 0n;
}

/** Undefined for an infinity. */
function sizeOf(value: Numeric): Decimal | undefined {
  if (!isFloating(value)) return toDecimal(value).abs();
  if (!Number.isFinite(value.value)) return undefined;
  return Decimal.shortest(value.family === "float" ? value.shortest() : value.value).abs();
}

function write(size: Decimal, picture: NumberPicture, format: DecimalFormat): string {
  const { whole, minimumExponentSize } = picture;
  if (minimumExponentSize === 0) return writeMantissa(size, picture, format);
  const exponent = size.unscaled === 0n ? 0 : size.magnitude() - whole.mandatory;
  return (
    writeMantissa(new Decimal(size.unscaled, size.scale + exponent), picture, format) +
    format["exponent-separator"] +
    (exponent < 0 ? format["minus-sign"] : "") +
    writeDigits(String(Math.abs(exponent)).padStart(minimumExponentSize, "0"), whole.zero)
  );
}

function writeMantissa(size: Decimal, picture: NumberPicture, format: DecimalFormat): string {
  const [whole, fraction] = size.rounded(picture.maximumFractionSize, "half-even").digits();
  const wholeText = writeDigits(
    whole.padStart(picture.minimumWholeSize, "0"),
    picture.whole.zero,
    picture.grouping,
  );
  const fractionText = writeFraction(fraction.padEnd(picture.minimumFractionSize, "0"), picture.fraction);
  return fractionText === "" ? wholeText : wholeText + format["decimal-separator"] + fractionText;
}
