export const MONTHS =
  "January February March April May June July August September October November December".split(" ");
export const WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ");

/** The timezones that mail headers name, in hours ahead of UTC. */
export const MAIL_ZONES: Readonly<Record<string, number>> = {
  UT: 0,
  UTC: 0,
  GMT: 0,
  EST: -5,
  EDT: -4,
  CST: -6,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};

const UNITS = (
  "zero one two three four five six seven eight nine ten " +
  "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
).split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const SCALES: readonly (readonly [size: number, name: string])[] = [
  [1e15, "quadrillion"],
  [1e12, "trillion"],
  [1e9, "billion"],
  [1e6, "million"],
  [1e3, "thousand"],
  [100, "hundred"],
];
const IRREGULAR_ORDINALS: Partial<Record<string, string>> = {
  one: "first",
  two: "second",
  three: "third",
  five: "fifth",
  eight: "eighth",
  nine: "ninth",
  twelve: "twelfth",
};

export function cardinalWords(value: number): string {
  if (value < 20) return UNITS[value];
  const scale = SCALES.find(([size]) => value >= size);
  if (scale === undefined)
    return TENS[Math.floor(value / 10) - 2] + (value % 10 > 0 ? `-${UNITS[value % 10]}` : "");
  const [size, name] = scale;
  const rest = value % size;
  const head = `${cardinalWords((value - rest) / size)} ${name}`;
  return rest === 0 ? head : `${head}${rest < 100 ? " and " : " "}${cardinalWords(rest)}`;
}

export function ordinalWords(value: number): string {
  return cardinalWords(value).replace(
    /[a-z]+$/,
    (word) => IRREGULAR_ORDINALS[word] ?? `${word.replace(/y$/, "ie")}th`,
  );
}

/** The "nd" of 22nd. */
export function ordinalSuffix(digits: string): string {
  if (digits.at(-2) === "1") return "th";
  return ["th", "st", "nd", "rd"].at(Number(digits.at(-1))) ?? "th";
}
