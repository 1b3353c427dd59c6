/** Like flatMap, which V8 runs several times slower. */
export function concatenate<T, R>(
  values: readonly T[],
  partOf: (value: T, index: number) => readonly R[],
): R[] {
  const result: R[] = [];
  for (let index = 0; index < values.length; index++) {
    for (const item of partOf(values[index], index)) result.push(item);
  }
  return result;
}
