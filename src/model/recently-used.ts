/** A cache that forgets the value which was used longest ago. */
export class RecentlyUsed<Value> {
  private readonly capacity: number;
  /** The least recently used is first. */
  private readonly values = new Map<string, Value>();

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  peek(key: string): Value | undefined {
    return this.values.get(key);
  }

  delete(key: string): void {
    this.values.delete(key);
  }

  get(key: string, make: () => Value, isCurrent: (value: Value) => boolean = () => true): Value {
    const known = this.values.get(key);
    this.values.delete(key);
    const value = known !== undefined && isCurrent(known) ? known : make();
    if (this.values.size >= this.capacity) this.values.delete(this.values.keys().next().value as string);
    this.values.set(key, value);
    return value;
  }
}
