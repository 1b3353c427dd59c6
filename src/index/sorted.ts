/** The index of the last element that is at most `value`, or -1. */
export function lastAtMost(sorted: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The index of `value`, or -1. It has a loop of its own, in which V8 keeps the doubles unboxed. */
export function indexOfSorted(sorted: Float64Array, value: number): number {
  for (let low = 0, high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] === value) return middle;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return -1;
}

export function shareElement(a: Float64Array, b: Float64Array): boolean {
  if (a.length > b.length) return shareElement(b, a);
  return a.some((value) => indexOfSorted(b, value) >= 0);
}

/** The first index below `length` that passes the test, or `length`. All after one that passes must pass. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
