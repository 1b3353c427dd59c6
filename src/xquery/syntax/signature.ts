import type { QName } from "../../model/atomic/qname.ts";
import { MAP_NAMESPACE, MATH_NAMESPACE, XPROC_NAMESPACE } from "../../model/namespaces.ts";
import { ANY_SEQUENCE, type SequenceType } from "../../model/sequence-type.ts";
import { parseName } from "./names.ts";
import { Parser } from "./parser.ts";
import { initialContext } from "./static-context.ts";
import { parseTypeDeclaration } from "./types.ts";
import { parseTypedVariable } from "./variables.ts";

interface ParsedSignature {
  readonly name: QName;
  readonly parameters: readonly { readonly name: string; readonly type: SequenceType }[];
  readonly returnType: SequenceType;
}

const context = initialContext({
  namespaces: new Map([
    ["w3c-map", MAP_NAMESPACE],
    ["w3c-math", MATH_NAMESPACE],
    ["p", XPROC_NAMESPACE],
  ]),
});

/** Reads a built-in's signature, such as `fn:abs($value as xs:numeric?) as xs:numeric?`. */
export function parseSignature(text: string): ParsedSignature {
  const parser = new Parser(text, context);
  const name = parseName(parser, context.defaultFunctionNamespace);
  const parameters = parser
    .bracketed("(", ")", parseTypedVariable)
    .map((variable) => ({ name: variable.name.local, type: variable.type ?? ANY_SEQUENCE }));
  const returnType = parseTypeDeclaration(parser) ?? ANY_SEQUENCE;
  parser.finish();
  return { name, parameters, returnType };
}
