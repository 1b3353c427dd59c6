/**
 * The slice that fn:substring and fn:subsequence take from `size` things, counted from 0.
 * Positions are rounded, and those outside are ignored.
 */
export function sliceBounds(size: number, start: number, length?: number): [start: number, end: number] {
  const first = Math.round(start);
  const from = Math.max(first, 1);
  const to = Math.min(length === undefined ? Infinity : first + Math.round(length), size + 1);
  return from < to ? [from - 1, to - 1] : [0, 0];
}
