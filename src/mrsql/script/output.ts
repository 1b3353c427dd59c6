// This function's text is run inside the sandbox. It can use nothing from outside itself.
import type { OutputFormat, Shape } from "../protocol.ts";
import type { JsonWriter } from "./json-writer.ts";

export interface Output {
  /** `key` is given for the shape "keyed". */
  add(shape: Shape, value: unknown, key?: string): void;
  flush(): void;
  end(shape: Shape): void;
}

/** Lays out a job's results, and sends them in pieces that end where a result does. */
export function createOutput(
  writer: JsonWriter,
  format: OutputFormat,
  send: (bytes: Uint8Array) => void,
): Output {
  const PIECE_BYTES = 2 ** 18;
  const BRACKETS = { list: ["[", "]"], keyed: ["{", "}"], single: ["", ""] };
  let isEmpty = true;

  function flush(): void {
    if (writer.length > 0) send(writer.bytes());
    writer.length = 0;
  }

  function member(shape: Shape, value: unknown, key?: string): void {
    if (shape !== "single") writer.text(isEmpty ? `${BRACKETS[shape][0]}\n` : ",\n");
    if (key !== undefined) {
      writer.value(key);
      writer.text(":");
    }
    writer.value(value);
  }

  function line(value: unknown, key?: string): void {
    writer.value(key === undefined ? value : { key, value });
    writer.text("\n");
  }

  return {
    flush,
    add(shape, value, key) {
      const start = writer.length;
      try {
        if (format === "json") member(shape, value, key);
        else if (shape === "single" && Array.isArray(value)) for (const part of value) line(part);
        else line(value, key);
      } catch (error) {
        // The script may catch this and go on.
        writer.length = start;
        throw error;
      }
      isEmpty = false;
      if (writer.length >= PIECE_BYTES) flush();
    },
    end(shape) {
      const [opening, closing] = BRACKETS[shape];
      if (format === "json")
        writer.text(shape === "single" ? "\n" : `${isEmpty ? opening : "\n"}${closing}\n`);
      flush();
    },
  };
}
