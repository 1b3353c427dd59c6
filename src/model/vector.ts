const BITS = 5;
const WIDTH = 1 << BITS;
const MASK = WIDTH - 1;

/** Holds values at the lowest level, and branches above it. */
type Branch = unknown[];

/**
 * A persistent array that may have gaps. `with` copies one path of a tree and shares the rest. An append may
 * extend the last leaf in place, as the other vectors that have the leaf read no further than their own length.
 */
export class Vector<Value> {
  readonly length: number;
  private readonly root: Branch;
  /** The bits of an index that lie below the root's level. */
  private readonly shift: number;

  private constructor(root: Branch, shift: number, length: number) {
    this.length = length;
    this.root = root;
    this.shift = shift;
  }

  static of<Value>(values: readonly Value[]): Vector<Value> {
    let level: readonly unknown[] = values;
    let shift = 0;
    for (; level.length > WIDTH; shift += BITS) {
      const branches: Branch[] = [];
      for (let start = 0; start < level.length; start += WIDTH)
        branches.push(level.slice(start, start + WIDTH));
      level = branches;
    }
    return new Vector(level.slice(), shift, values.length);
  }

  get(index: number): Value | undefined {
    return index < this.length ? (this.leafOf(index)?.[index & MASK] as Value | undefined) : undefined;
  }

  with(index: number, value: Value | undefined): Vector<Value> {
    const { length } = this;
    const last = index >= length && (length & MASK) > 0 ? this.leafOf(length) : undefined;
    if (index === length && last?.length === (length & MASK)) {
      last.push(value);
      return new Vector(this.root, this.shift, length + 1);
    }
    let { root, shift } = this;
    if (last) root = withLeaf(root, shift, length, last.slice(0, length & MASK));
    for (; index >>> shift >= WIDTH; shift += BITS) root = [root];
    const leaf = leafIn(root, shift, index)?.slice() ?? [];
    leaf[index & MASK] = value;
    return new Vector(withLeaf(root, shift, index, leaf), shift, Math.max(length, index + 1));
  }

  /** In order of index, without the gaps. */
  values(): Value[] {
    const values: Value[] = [];
    const collect = (branch: Branch, shift: number, start: number): void => {
      for (let slot = 0; slot < branch.length && start + (slot << shift) < this.length; slot++) {
        if (branch[slot] === undefined) continue;
        if (shift === 0) values.push(branch[slot] as Value);
        else collect(branch[slot] as Branch, shift - BITS, start + (slot << shift));
      }
    };
    collect(this.root, this.shift, 0);
    return values;
  }

  private leafOf(index: number): Branch | undefined {
    return leafIn(this.root, this.shift, index);
  }
}

function leafIn(root: Branch, rootShift: number, index: number): Branch | undefined {
  let branch: Branch | undefined = root;
  for (let shift = rootShift; shift > 0; shift -= BITS) {
    branch = branch?.[(index >>> shift) & MASK] as Branch | undefined;
  }
  return branch;
}

function withLeaf(branch: Branch | undefined, shift: number, index: number, leaf: Branch): Branch {
  if (shift === 0) return leaf;
  const copy = branch?.slice() ?? [];
  const slot = (index >>> shift) & MASK;
  copy[slot] = withLeaf(copy[slot] as Branch | undefined, shift - BITS, index, leaf);
  return copy;
}
