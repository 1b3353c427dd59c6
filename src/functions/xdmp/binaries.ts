import { decodeText } from "../../formats/encoding.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { binaryNode } from "../../model/nodes/build.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import { sliceBounds } from "../positions.ts";

export const binaryFunctions = [
  builtin({
    signature: "xdmp:binary-size($binary as binary()?) as xs:unsignedLong?",
    effects: [],
    doc: "Returns the number of bytes in a binary node.",
    run: (_, binary?: XNode) => binary && nodeBytes(binary).length,
  }),
  builtin({
    signature: "xdmp:subbinary($binary as binary(), $start as xs:double, $length as xs:double) as binary()",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Builds a binary node of $length bytes from position $start, or of all the rest. The first position is 1.",
    run: (_, binary: XNode, start: number, length?: number) => {
      const bytes = nodeBytes(binary);
      return binaryNode(bytes.subarray(...sliceBounds(bytes.length, start, length)));
    },
  }),
  builtin({
    signature: "xdmp:binary-decode($binary as node(), $encoding as xs:string) as xs:string",
    effects: [],
    doc: "Reads a binary node as text in $encoding. Bytes that are invalid in it are an error.",
    run: (_, binary: XNode, encoding: string) => decodeText(nodeBytes(binary), { encoding }),
  }),
];
