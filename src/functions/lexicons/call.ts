// What the lexicon functions share: their last parameters, and the ways to name indexes.
import { type IndexKind, Reference, REFERENCE_KINDS } from "../../search/reference.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import type { Sequence } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import { inForests } from "../forests.ts";
import { type Choice, chooseDocuments } from "./documents.ts";
import { type Lexicon, lexiconOf } from "./lexicon.ts";
import { LexiconOptions } from "./options.ts";
import {
  makeReference,
  NAME_PARAMETERS,
  type NameArgument,
  nameType,
  REFERENCE_OPTION,
} from "./references.ts";

export interface LexiconCall extends Choice {
  readonly context: CallContext;
  readonly lexicons: readonly Lexicon[];
  readonly options: LexiconOptions;
}

/** A function's first parameters, and the references that their arguments stand for. */
export interface Naming {
  readonly parameters: readonly string[];
  references(
    context: CallContext,
    args: readonly unknown[],
    options: readonly string[],
  ): readonly Reference[];
}

export function byReferences(...parameters: string[]): Naming {
  return { parameters, references: (_, args) => args.flat() as Reference[] };
}

export function fixed(kind: "uri" | "collection"): Naming {
  return { parameters: [], references: () => [new Reference(kind)] };
}

/** A list for each part of the source's name. Every combination is meant. */
export function byNames(kind: IndexKind): Naming {
  return {
    parameters: NAME_PARAMETERS[REFERENCE_KINDS[kind]].map((name) => `$${name}s as ${nameType(kind)}*`),
    references: (context, args, options) =>
      combinations(args as NameArgument[][]).map((names) =>
        makeReference(
          context,
          kind,
          names,
          options.filter((option) => REFERENCE_OPTION.test(option)),
        ),
      ),
  };
}

/** Each way to take one member of every list. */
export function combinations<Member>(lists: readonly (readonly Member[])[]): Member[][] {
  return lists.reduce<Member[][]>(
    (heads, list) => heads.flatMap((head) => list.map((member) => [...head, member])),
    [[]],
  );
}

interface LexiconRow {
  readonly name: string;
  readonly naming: Naming;
  /** The parameter between the names and the options. */
  readonly parameter?: { readonly declaration: string; readonly isOptional: boolean };
  readonly result: string;
  /** A pattern for its own options. */
  readonly options?: string;
  /** The aggregates take no quality weight. */
  readonly isAggregate?: boolean;
  readonly doc: string;
  readonly run: (call: LexiconCall, argument: never) => unknown;
}

export function lexiconRow({
  name,
  naming,
  parameter,
  result,
  isAggregate,
  doc,
  run,
  ...row
}: LexiconRow): Builtin {
  const own = [...naming.parameters, ...(parameter ? [parameter.declaration] : [])];
  const weight = isAggregate ? [] : ["$quality-weight as xs:double?"];
  const last = ["$options as xs:string*", "$query as cts:query?", ...weight, "$forests as item()*"];
  return builtin({
    signature: `cts:${name}(${[...own, ...last].join(", ")}) as ${result}`,
    optional: last.length + Number(parameter?.isOptional ?? false),
    effects: ["reads-database"],
    doc,
    run(context, ...args: unknown[]) {
      const [given = [], query, ...rest] = args.slice(own.length) as [string[]?, CtsQuery?, ...unknown[]];
      const options = new LexiconOptions(
        `cts:${name}`,
        given,
        `(type|collation|coordinate-system|precision)(-[12])?=.+|${row.options ?? ""}`,
      );
      const { snapshot } = transactionOf(context);
      const references = naming.references(context, args.slice(0, naming.parameters.length), options.all);
      const lexicons = references.map((reference) => lexiconOf(snapshot, reference));
      const choice = chooseDocuments(
        context,
        options,
        inForests(context, query, rest[weight.length] as Sequence | undefined),
        isAggregate ? undefined : (rest[0] as number | undefined),
      );
      return run({ context, lexicons, options, ...choice }, args[naming.parameters.length] as never);
    },
  });
}
