/** A decoded part of a stand, or the place for one. */
export class CachedPart<T> {
  value: T | undefined = undefined;
  bytes = 0;
  used = false;
}

/** Keeps decoded parts up to a size. Each gets a second chance if it was used since it was last passed over. */
export class PartCache {
  private readonly capacity: number;
  private readonly parts = new Set<CachedPart<unknown>>();
  private bytes = 0;
  /** The last part that was too large to share the room. Small ones would push it out, and it costs most to read again. */
  private giant: CachedPart<unknown> | undefined;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  keep<T>(part: CachedPart<T>, value: T, bytes: number): T {
    if (this.capacity === 0) return value;
    part.value = value;
    if (bytes > this.capacity) {
      if (this.giant && this.giant !== part) this.drop(this.giant);
      this.giant = part;
      return value;
    }
    this.makeRoom(bytes);
    part.bytes = bytes;
    this.parts.add(part);
    this.bytes += bytes;
    return value;
  }

  drop(part: CachedPart<unknown>): void {
    if (this.parts.delete(part)) this.bytes -= part.bytes;
    part.value = undefined;
  }

  private makeRoom(bytes: number): void {
    if (this.bytes + bytes <= this.capacity) return;
    for (const part of this.parts) {
      if (this.bytes + bytes <= this.capacity) return;
      if (part.used) {
        part.used = false;
        this.parts.delete(part);
        this.parts.add(part);
      } else {
        this.drop(part);
      }
    }
  }
}
