const DATA_ROW = "D".charCodeAt(0);
/** A message's type, and its length, which counts itself. */
const HEADER_BYTES = 5;

/** Cuts what a PostgreSQL server sends into runs of whole rows, and other messages. */
export class MessageSplitter {
  private readonly onOther: (message: Buffer) => void;
  private readonly onRows: (rows: Buffer, count: number) => void;
  private pending: Buffer[] = [];
  /** How many more bytes the pending message needs, at least. */
  private missing = 0;

  constructor(onOther: (message: Buffer) => void, onRows: (rows: Buffer, count: number) => void) {
    this.onOther = onOther;
    this.onRows = onRows;
  }

  push(data: Buffer): void {
    this.pending.push(data);
    this.missing -= data.length;
    if (this.missing > 0) return;
    const bytes = this.pending.length === 1 ? data : Buffer.concat(this.pending);
    let start = 0;
    let at = 0;
    let count = 0;
    for (let end = endOfMessage(bytes, at); end <= bytes.length; at = end, end = endOfMessage(bytes, at)) {
      if (bytes[at] === DATA_ROW) {
        count++;
        continue;
      }
      if (count > 0) this.onRows(bytes.subarray(start, at), count);
      this.onOther(bytes.subarray(at, end));
      start = end;
      count = 0;
    }
    if (count > 0) this.onRows(bytes.subarray(start, at), count);
    this.pending = at < bytes.length ? [bytes.subarray(at)] : [];
    this.missing = endOfMessage(bytes, at) - bytes.length;
  }
}

/** Or of its header, if not even that is whole. */
function endOfMessage(bytes: Buffer, start: number): number {
  return start + HEADER_BYTES > bytes.length
    ? start + HEADER_BYTES
    : start + 1 + bytes.readUInt32BE(start + 1);
}
