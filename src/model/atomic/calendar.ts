// The proleptic Gregorian calendar, with a year 0. JavaScript's Date has too small a range and is slower.

export const SECONDS_PER_DAY = 86_400;

const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
const DAYS_FROM_YEAR_1_TO_1970 = 719_162;

export interface CalendarDate {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

function daysBeforeMonth(year: number, month: number): number {
  const followsLeapDay = month > 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return DAYS_BEFORE_MONTH[month - 1] + (followsLeapDay ? 1 : 0);
}

export function daysInMonth(year: number, month: number): number {
  return daysBeforeMonth(year, month + 1) - daysBeforeMonth(year, month);
}

/** Days since 1970-01-01. */
export function epochDay(year: number, month: number, day: number): number {
  const years = year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + daysBeforeMonth(year, month) + day - 1 - DAYS_FROM_YEAR_1_TO_1970;
}

export function dateOfEpochDay(days: number): CalendarDate {
  // The estimate is the year or one of the two after it.
  let year = 1971 + Math.floor(days / 365.2425);
  while (epochDay(year, 1, 1) > days) year--;
  const daysIntoYear = days - epochDay(year, 1, 1);
  let month = Math.floor(daysIntoYear / 31) + 1;
  if (daysIntoYear >= daysBeforeMonth(year, month + 1)) month++;
  return { year, month, day: daysIntoYear - daysBeforeMonth(year, month) + 1 };
}

/** 1 for Monday to 7 for Sunday. */
export function weekday(days: number): number {
  return floorModulo(days + 3, 7) + 1;
}

export function floorModulo(dividend: number, divisor: number): number {
  return dividend - Math.floor(dividend / divisor) * divisor;
}
