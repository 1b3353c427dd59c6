import { CoppiceError } from "../errors.ts";

export type DurationType = "xs:duration" | "xs:yearMonthDuration" | "xs:dayTimeDuration";

export const NANOSECONDS_PER_SECOND = 1_000_000_000n;
export const NANOSECONDS_PER_MINUTE = 60n * NANOSECONDS_PER_SECOND;
const NANOSECONDS_PER_HOUR = 60n * NANOSECONDS_PER_MINUTE;
const NANOSECONDS_PER_DAY = 24n * NANOSECONDS_PER_HOUR;

const MAX_NANOSECONDS = 2n ** 63n * NANOSECONDS_PER_DAY;

/** Each field has the duration's sign. */
interface DurationFields {
  readonly years: number;
  readonly months: number;
  readonly days: bigint;
  readonly hours: number;
  readonly minutes: number;
  /** The seconds too. */
  readonly nanoseconds: number;
}

export class Duration {
  readonly family = "duration";
  readonly type: DurationType;
  readonly months: number;
  /** The days and the time. Its sign never opposes that of the months. */
  readonly nanoseconds: bigint;

  constructor(type: DurationType, months: number, nanoseconds: bigint) {
    if (!isInRange(months, nanoseconds)) throw new CoppiceError("FODT0002", "The duration is too long");
    this.type = type;
    this.months = type === "xs:dayTimeDuration" ? 0 : months + 0;
    this.nanoseconds = type === "xs:yearMonthDuration" ? 0n : nanoseconds;
  }

  negated(): Duration {
    return new Duration(this.type, -this.months, -this.nanoseconds);
  }

  /** An order only between two values of one subtype; zero means equal for any two. */
  compare(other: Duration): number {
    return this.months - other.months || Number(this.nanoseconds - other.nanoseconds);
  }

  fields(): DurationFields {
    return {
      years: Math.trunc(this.months / 12) + 0,
      months: (this.months % 12) + 0,
      days: this.nanoseconds / NANOSECONDS_PER_DAY,
      hours: Number((this.nanoseconds / NANOSECONDS_PER_HOUR) % 24n),
      minutes: Number((this.nanoseconds / NANOSECONDS_PER_MINUTE) % 60n),
      nanoseconds: Number(this.nanoseconds % NANOSECONDS_PER_MINUTE),
    };
  }

  toString(): string {
    if (this.months < 0 || this.nanoseconds < 0n) return `-${this.negated().toString()}`;
    const { years, months, days, hours, minutes, nanoseconds } = this.fields();
    const seconds =
      nanoseconds > 0 ? `${Math.floor(nanoseconds / 1e9)}${secondsFraction(nanoseconds % 1e9)}S` : "";
    const date = designate(years, "Y") + designate(months, "M") + designate(days, "D");
    const time = designate(hours, "H") + designate(minutes, "M") + seconds;
    if (date === "" && time === "") return this.type === "xs:yearMonthDuration" ? "P0M" : "PT0S";
    return `P${date}${time && `T${time}`}`;
  }
}

function designate(count: number | bigint, letter: string): string {
  return count > 0 ? `${count}${letter}` : "";
}

function isInRange(months: number, nanoseconds: bigint): boolean {
  return Number.isSafeInteger(months) && nanoseconds < MAX_NANOSECONDS && -nanoseconds < MAX_NANOSECONDS;
}

export function dayTimeDuration(nanoseconds: bigint): Duration {
  return new Duration("xs:dayTimeDuration", 0, nanoseconds);
}

/** The point and the digits after it, or nothing for whole seconds. */
export function secondsFraction(nanoseconds: number): string {
  return nanoseconds === 0 ? "" : `.${String(nanoseconds).padStart(9, "0").replace(/0+$/, "")}`;
}

const DURATION =
  /^(-?)P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)(?:\.(\d+))?S)?)?$/;

/** Tells a duration that is too long from text that is malformed. */
export function isDurationSyntax(type: DurationType, text: string): boolean {
  if (type === "xs:yearMonthDuration" && /[DT]/.test(text)) return false;
  if (type === "xs:dayTimeDuration" && /^[^T]*[YM]/.test(text)) return false;
  return DURATION.test(text);
}

/** `text` has no surrounding whitespace. */
export function parseDuration(type: DurationType, text: string): Duration | undefined {
  const match = isDurationSyntax(type, text) ? DURATION.exec(text) : null;
  if (match === null) return undefined;
  const parts: (string | undefined)[] = match;
  const [, sign, years = 0, months = 0, days = 0, hours = 0, minutes = 0, seconds = 0, fraction = ""] = parts;
  const totalMonths = Number(years) * 12 + Number(months);
  const nanoseconds =
    BigInt(days) * NANOSECONDS_PER_DAY +
    BigInt(hours) * NANOSECONDS_PER_HOUR +
    BigInt(minutes) * NANOSECONDS_PER_MINUTE +
    BigInt(seconds) * NANOSECONDS_PER_SECOND +
    BigInt(fraction.padEnd(9, "0").slice(0, 9));
  if (!isInRange(totalMonths, nanoseconds)) return undefined;
  const duration = new Duration(type, totalMonths, nanoseconds);
  return sign === "-" ? duration.negated() : duration;
}
