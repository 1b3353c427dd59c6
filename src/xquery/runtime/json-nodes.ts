// The node constructors that only 1.0-ml has.
import { appendJson } from "../../formats/json/from-items.ts";
import type { Binary } from "../../model/atomic/binary.ts";
import { isFloating, numericOf } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { effectiveBooleanValue } from "../../model/boolean-value.ts";
import { cast } from "../../model/cast.ts";
import type { Sequence } from "../../model/item.ts";
import { ARRAY, BINARY, BOOLEAN, NULL, NUMBER, OBJECT } from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import type { ValueNodeKind } from "../syntax/tree.ts";
import type { Arena } from "./arena.ts";
import { fail } from "./errors.ts";

export function objectNode(arena: Arena, entries: readonly [key: string, value: Sequence][]): XNode {
  const keys = new Set<string>();
  return arena.build((writer) => {
    writer.open(OBJECT);
    for (const [key, value] of entries) {
      if (keys.has(key)) fail("XDMP-JSONDUPKEY", `An object has the key ${quote(key)} twice`);
      keys.add(key);
      appendJson(writer, value, nameId("", key));
    }
    writer.close();
  });
}

export function valueNode(arena: Arena, kind: ValueNodeKind, content: Sequence): XNode {
  switch (kind) {
    case "array-node":
      return arena.build((writer) => {
        writer.open(ARRAY);
        for (const item of content) appendJson(writer, [item], NO_NAME);
        writer.close();
      });
    case "number-node":
      return arena.leaf(NUMBER, NO_NAME, numberText(content));
    case "boolean-node":
      return arena.leaf(BOOLEAN, NO_NAME, String(effectiveBooleanValue(content, true)));
    case "null-node":
      return arena.leaf(NULL, NO_NAME, "");
    case "binary": {
      const { bytes } = cast(atomizeOptional(content) ?? "", "xs:hexBinary") as Binary;
      return arena.build((writer) => {
        writer.add(BINARY);
        writer.appendBytes(bytes, 0, bytes.length);
      });
    }
  }
}

function numberText(content: Sequence): string {
  const value = atomizeOptional(content) ?? fail("XPTY0004", "A number node needs a value");
  const number = numericOf(value) ?? cast(value, "xs:double");
  if (!isFloating(number)) return String(number);
  return Number.isFinite(number.value)
    ? String(Number(String(number)))
    : fail("FORG0001", `JSON has no number ${String(number)}`);
}
