import { integerOf } from "../../model/atomic/numbers.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { contentRow } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { nodeCrypto } from "./crypto.ts";

export const hashFunctions = [
  ...["md5", "sha1", "sha256", "sha384", "sha512"].map(digestFunction),
  ...["md5", "sha1", "sha256", "sha512"].map(hmacFunction),
  builtin({
    signature: "xdmp:hash32($text as xs:string) as xs:unsignedInt",
    effects: [],
    doc: "Returns the first 32 bits of the MD5 digest. MarkLogic's hash has other values.",
    run: (_, text: string) => nodeCrypto().hash("md5", text, "buffer").readUInt32BE(),
  }),
  builtin({
    signature: "xdmp:hash64($text as xs:string) as xs:unsignedLong",
    effects: [],
    doc: "Returns the first 64 bits of the MD5 digest. MarkLogic's hash has other values.",
    run: (_, text: string) => integerOf(nodeCrypto().hash("md5", text, "buffer").readBigUInt64BE()),
  }),
];

function digestFunction(algorithm: string): Builtin {
  return builtin({
    signature: `xdmp:${algorithm}($data as item(), $encoding as xs:string) as xs:string`,
    optional: 1,
    effects: [],
    doc: `Returns the ${algorithm.toUpperCase()} digest of a string or a binary node, in "hex" (the default) or "base64".`,
    run: (_, data: Item, encoding?: string) =>
      nodeCrypto().hash(algorithm, dataOf(data), encodingOf(encoding)),
  });
}

function hmacFunction(algorithm: string): Builtin {
  return builtin({
    signature: `xdmp:hmac-${algorithm}($key as item(), $message as item(), $encoding as xs:string) as xs:string`,
    optional: 1,
    effects: [],
    doc: `Signs $message with $key by HMAC-${algorithm.toUpperCase()}, in "hex" (the default) or "base64".`,
    run: (_, key: Item, message: Item, encoding?: string) =>
      nodeCrypto().createHmac(algorithm, dataOf(key)).update(dataOf(message)).digest(encodingOf(encoding)),
  });
}

function dataOf(item: Item): string | Buffer {
  if (!isNode(item)) return stringOf(item);
  const content = contentRow(item.table, item.row);
  return item.table.kind(content) === BINARY ? item.table.valueBytes(content) : item.stringValue();
}

function encodingOf(name: string = "hex"): "hex" | "base64" {
  if (name === "hex" || name === "base64") return name;
  throw new CoppiceError("XDMP-ARG", `A digest is written in "hex" or "base64", not ${quote(name)}`);
}
