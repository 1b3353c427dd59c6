// The built-ins whose arguments or results are not the same in JavaScript as in XQuery.
import { builtins } from "../../functions/index.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { FunctionItem } from "../../model/function-item.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { toSequence } from "../../model/loose.ts";
import { JsonArray } from "../../model/marklogic-values.ts";
import { DOCUMENT } from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { labelOf } from "../../xquery/function-table.ts";
import { Builder } from "../classes/node-builder.ts";

type Run = (context: CallContext, ...args: unknown[]) => unknown;

const MATCH = "xs:string, text(), cts:query*, xs:integer";

/** A row like XQuery's `label`, whose `run` is made from that one's. */
function formOf(label: string, changes: Partial<Builtin>, adapt: (run: Run) => Builtin["run"]): Builtin {
  const row = builtins.find((candidate) => labelOf(candidate) === label);
  if (!row) throw new Error(`There is no built-in ${label}`);
  return { ...row, ...changes, javascript: "only", run: adapt(row.run as Run) };
}

/** `more` are further arguments for XQuery's function. */
function givingArray(signature: string, ...more: string[]): Builtin {
  const label = signature.slice(0, signature.indexOf("("));
  const changes = { signature: `${signature} as json:array`, optional: signature.includes("?)") ? 1 : 0 };
  return formOf(label, changes, (run) => (context, subject?: Item) => {
    return JsonArray.of(run(context, subject, ...more) as Sequence);
  });
}

/** Turns a callback that returns an action into what XQuery's functions call, which returns items and an action. */
function visitor(
  callback: FunctionItem,
  visit: (...match: Sequence[]) => [Sequence, Sequence],
): FunctionItem {
  return new FunctionItem(undefined, callback.signature, (...args) => {
    const [text, node, queries, start, usual] = args.map(toSequence);
    const [items, action] = visit(text, node, queries, start);
    return [...items, typeof action[0] === "string" ? action[0] : usual[0]];
  });
}

function highlight(run: Run): Builtin["run"] {
  return (context, node: XNode, query: Item, callback: FunctionItem, builder: Item) => {
    if (!(builder instanceof Builder))
      throw new CoppiceError("XPTY0004", "cts.highlight needs a NodeBuilder");
    const visit = visitor(callback, (...match) => {
      const replacement = new Builder(builder.realm);
      replacement.startDocument(undefined);
      const action = callback.call([replacement], ...match);
      replacement.end(DOCUMENT);
      return [[new XNode(replacement.writer.table, 0)], action];
    });
    builder.addNode(run(context, node, query, visit) as XNode);
  };
}

function walk(run: Run): Builtin["run"] {
  return (context, node: XNode, query: Item, callback: FunctionItem) =>
    run(
      context,
      node,
      query,
      visitor(callback, (...match) => [[], callback.call(...match)]),
    );
}

function permission(run: Run): Builtin["run"] {
  return (context, role: Item, capability: string, form: string = "object") => {
    // An id reaches a script as a string.
    const isId = /^\d+$/.test(stringOf(role));
    return run(context, isId ? BigInt(stringOf(role)) : role, capability, form);
  };
}

export function ownRows(): Builtin[] {
  return [
    givingArray("xdmp:document-get-collections($uri as xs:string)"),
    givingArray("xdmp:node-collections($node as node())"),
    givingArray("xdmp:document-get-permissions($uri as xs:string)", "objects"),
    givingArray("xdmp:node-permissions($node as node())", "objects"),
    givingArray("xdmp:default-permissions($uri as xs:string?)", "objects"),
    formOf(
      "xdmp:permission",
      {
        doc: 'Pairs a role, by name or id, with a capability: as an object, or an element if $form is "element".',
      },
      permission,
    ),
    formOf(
      "json:array-values",
      { signature: "xdmp:array-values($array as json:array, $flatten as xs:boolean?) as item()*" },
      (run) => run,
    ),
    formOf(
      "cts:highlight",
      {
        signature: `cts:highlight($node as node(), $query as cts:query, $callback as function(item(), ${MATCH}) as item()*, $builder as item()) as empty-sequence()`,
        doc: "Adds a copy of the node to a NodeBuilder. For each match, $callback is given a builder for what replaces it, and then what cts.walk gives.",
      },
      highlight,
    ),
    formOf(
      "cts:walk",
      {
        signature: `cts:walk($node as node(), $query as cts:query, $callback as function(${MATCH}) as item()*) as empty-sequence()`,
        doc: 'Gives $callback each match: its text, text node, queries and start. It can return "skip" or "break".',
      },
      walk,
    ),
  ];
}
