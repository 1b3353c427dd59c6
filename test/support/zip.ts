import { crc32, deflateRawSync } from "node:zlib";

/** The flags are those of each entry. By default they say that its name is UTF-8. */
export function zip(files: Record<string, string | Buffer>, flags = 0x800): Buffer {
  const fields = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const shorts = (...values: number[]) => Buffer.from(Uint16Array.from(values).buffer);
  let body = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, content] of Object.entries(files)) {
    const [name, packed] = [Buffer.from(path), deflateRawSync(content)];
    const sizes = fields(crc32(content), packed.length, Buffer.byteLength(content));
    const header = Buffer.concat([shorts(20, flags, 8, 0, 0), sizes, shorts(name.length, 0)]);
    directory = Buffer.concat([
      directory,
      fields(0x02014b50),
      shorts(20),
      header,
      shorts(0, 0, 0),
      fields(0, body.length),
      name,
    ]);
    body = Buffer.concat([body, fields(0x04034b50), header, name, packed]);
  }
  const count = Object.keys(files).length;
  return Buffer.concat([
    body,
    directory,
    fields(0x06054b50),
    shorts(0, 0, count, count),
    fields(directory.length, body.length),
    shorts(0),
  ]);
}
