const BITS = 5;
const WIDTH = 1 << BITS;
const MASK = WIDTH - 1;

/** Holds values at the lowest level, and branches above it. */
type Branch = readonly unknown[];

/** A persistent array that may have gaps. `with` copies one path of a 32-way tree and shares the rest. */
export class Vector<Value> {
  private readonly root: Branch;
  /** The bits of an index that lie below the root's level. */
  private readonly shift: number;

  private constructor(root: Branch, shift: number) {
    this.root = root;
    this.shift = shift;
  }

  /** `values` must not change afterwards. */
  static of<Value>(values: readonly Value[]): Vector<Value> {
    let level: Branch = values;
    let shift = 0;
    for (; level.length > WIDTH; shift += BITS) {
      const branches: Branch[] = [];
      for (let start = 0; start < level.length; start += WIDTH)
        branches.push(level.slice(start, start + WIDTH));
      level = branches;
    }
    return new Vector(level, shift);
  }

  get(index: number): Value | undefined {
    if (index >>> this.shift >= WIDTH) return undefined;
    let branch: Branch | undefined = this.root;
    for (let shift = this.shift; shift > 0; shift -= BITS) {
      branch = branch?.[(index >>> shift) & MASK] as Branch | undefined;
    }
    return branch?.[index & MASK] as Value | undefined;
  }

  with(index: number, value: Value | undefined): Vector<Value> {
    let { root, shift } = this;
    for (; index >>> shift >= WIDTH; shift += BITS) root = [root];
    return new Vector(replace(root, shift, index, value), shift);
  }

  /** In order of index, without the gaps. */
  values(): Value[] {
    const values: Value[] = [];
    collect(this.root, this.shift, values);
    return values;
  }
}

function replace(branch: Branch | undefined, shift: number, index: number, value: unknown): Branch {
  const copy = branch?.slice() ?? [];
  const slot = (index >>> shift) & MASK;
  copy[slot] = shift === 0 ? value : replace(copy[slot] as Branch | undefined, shift - BITS, index, value);
  return copy;
}

function collect(branch: Branch, shift: number, values: unknown[]): void {
  for (const child of branch) {
    if (child === undefined) continue;
    if (shift === 0) values.push(child);
    else collect(child as Branch, shift - BITS, values);
  }
}
