/** The properties of `declare decimal-format`, with their defaults. */
export const DEFAULT_DECIMAL_FORMAT = {
  "decimal-separator": ".",
  "exponent-separator": "e",
  "grouping-separator": ",",
  infinity: "Infinity",
  "minus-sign": "-",
  NaN: "NaN",
  percent: "%",
  "per-mille": "‰",
  "zero-digit": "0",
  digit: "#",
  "pattern-separator": ";",
};

export type DecimalFormat = Readonly<typeof DEFAULT_DECIMAL_FORMAT>;
