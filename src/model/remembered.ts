/** Queries can make up keys without end. */
const MAX_KEYS = 1000;

/** The same pure function, keeping its results. When it has too many it forgets them all, which costs less than an order of use. */
export function remembered<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) {
      if (known.size === MAX_KEYS) known.clear();
      known.set(key, (value = compute(key)));
    }
    return value;
  };
}
