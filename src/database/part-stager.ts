const STAGE_BYTES = 8 * 2 ** 20;

/** Hands parts to the host in batches, so that a merge or a build never holds many. */
export class PartStager {
  /** Those not yet staged. */
  parts: Uint8Array[] = [];
  count = 0;
  private readonly stage: (parts: Uint8Array[]) => void;
  private heldBytes = 0;

  constructor(stage: (parts: Uint8Array[]) => void) {
    this.stage = stage;
  }

  readonly add = (part: Uint8Array): void => {
    this.parts.push(part);
    this.count++;
    this.heldBytes += part.length;
    if (this.heldBytes < STAGE_BYTES) return;
    this.stage(this.parts);
    this.parts = [];
    this.heldBytes = 0;
  };
}
