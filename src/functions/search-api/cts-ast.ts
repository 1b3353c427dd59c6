// The npm client sends a cts query as its calls: {"ns": "cts", "fn": "word-query", "args": ["cat"]}.
import { QName } from "../../model/atomic/qname.ts";
import { isAtomicType } from "../../model/atomic/types.ts";
import { atomize, typedValue } from "../../model/atomize.ts";
import { cast } from "../../model/cast.ts";
import type { Sequence } from "../../model/item.ts";
import { OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { CallContext } from "../../xquery/context.ts";
import { builtinNamed } from "./call-builtin.ts";
import { unsupported } from "./tag.ts";
import { membersOf, propertyOf } from "./tag-json.ts";

/** Whoever may search can send calls, so they can only construct values. */
const CONSTRUCTORS =
  /^(?:fn:QName|cts:(?:[\w-]+-(?:query|reference)|point|box|circle|(?:complex-)?polygon|parse))$/;

export function evaluateCalls(context: CallContext, json: XNode): Sequence {
  return membersOf(json).flatMap((node) => {
    if (node.kind === TEXT) return node.stringValue();
    return node.kind === OBJECT && propertyOf(node, "fn")
      ? call(context, node)
      : (typedValue(node.table, node.row) ?? []);
  });
}

function call(context: CallContext, node: XNode): Sequence {
  const [prefix, local] = ["ns", "fn"].map((key) => propertyOf(node, key)?.stringValue() ?? "");
  const args = (propertyOf(node, "args")?.children() ?? []).map((argument) =>
    evaluateCalls(context, argument),
  );
  const name = `${prefix}:${local}`;
  if (isAtomicType(name)) return atomize(args.flat()).map((value) => cast(value, name));
  if (!CONSTRUCTORS.test(name)) throw unsupported(`${name} in a query`);
  const callee = builtinNamed(context, name, args.length);
  return callee.call(
    ...args.map((argument, at) => {
      const { item } = callee.signature.parameters[at];
      const takesNames = item.kind === "atomic" && item.name === "xs:QName";
      return argument.map((value) =>
        takesNames && typeof value === "string" ? QName.fromClarkName(value) : value,
      );
    }),
  );
}
