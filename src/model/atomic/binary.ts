type BinaryType = "xs:hexBinary" | "xs:base64Binary";

export class Binary {
  readonly family = "binary";
  readonly type: BinaryType;
  readonly bytes: Buffer;

  constructor(type: BinaryType, bytes: Buffer) {
    this.type = type;
    this.bytes = bytes;
  }

  toString(): string {
    return this.type === "xs:hexBinary"
      ? this.bytes.toString("hex").toUpperCase()
      : this.bytes.toString("base64");
  }
}

/** Buffer skips what it cannot read, so the text is valid only if it is what the bytes encode to. */
export function parseBinary(type: BinaryType, text: string): Binary | undefined {
  const isHex = type === "xs:hexBinary";
  const canonical = isHex ? text.toUpperCase() : text.replace(/[ \t\r\n]/g, "");
  const binary = new Binary(type, Buffer.from(canonical, isHex ? "hex" : "base64"));
  return binary.toString() === canonical && (!isHex || /^[0-9a-fA-F]*$/.test(text)) ? binary : undefined;
}
