import { DefaultSerializer, deserialize } from "node:v8";

const HEADER_BYTES = 4;
const BLANK_HEADER = new Uint8Array(HEADER_BYTES);

/** A frame is a length and a structured clone. */
export function encodeFrame(message: unknown): Buffer {
  const serializer = new DefaultSerializer();
  serializer.writeRawBytes(BLANK_HEADER);
  serializer.writeHeader();
  serializer.writeValue(message);
  const frame = serializer.releaseBuffer();
  frame.writeUInt32LE(frame.length - HEADER_BYTES);
  return frame;
}

/** Cuts a stream of bytes into messages. Their typed arrays are views of the chunks pushed. */
export class FrameDecoder<Message> {
  private chunks: Buffer[] = [];
  private length = 0;

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.length += chunk.length;
  }

  /** The next message, if all of it has arrived. */
  next(): Message | undefined {
    if (this.length < HEADER_BYTES) return undefined;
    const end = HEADER_BYTES + this.front(HEADER_BYTES).readUInt32LE();
    if (this.length < end) return undefined;
    const bytes = this.front(end);
    if (bytes.length === end) this.chunks.shift();
    else this.chunks[0] = bytes.subarray(end);
    this.length -= end;
    return deserialize(bytes.subarray(HEADER_BYTES, end)) as Message;
  }

  /** The first chunk, made at least this long. */
  private front(length: number): Buffer {
    if (this.chunks[0].length < length) this.chunks = [Buffer.concat(this.chunks, this.length)];
    return this.chunks[0];
  }
}
