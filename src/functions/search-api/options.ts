import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { DEFAULT_GRAMMAR, readGrammar } from "./grammar.ts";
import type { Dialect } from "./query-text.ts";
import { invalid, type Tag, unsupported } from "./tag.ts";
import { unknownParts } from "./vocabulary.ts";

/** Query options that have been checked, with the statement that uses them. */
export class QueryOptions {
  readonly context: CallContext;
  readonly tag: Tag;

  constructor(context: CallContext, tag: Tag) {
    this.context = context;
    this.tag = supported(tag);
    if (tag.flag("return-similar", false)) throw unsupported("return-similar");
  }

  get dialect(): Dialect {
    const grammar = this.tag.first("grammar");
    return {
      grammar: grammar ? readGrammar(grammar) : DEFAULT_GRAMMAR,
      tags: this.tag.all("constraint", "operator").map((named) => named.require("name")),
    };
  }

  /** A constraint, an operator, or a definition of values or tuples. */
  named(name: string, ...kinds: string[]): Tag | undefined {
    return this.tag.all(...kinds).find((tag) => tag.get("name") === name);
  }

  constraint(name: string): Tag {
    const constraint = this.named(name, "constraint");
    if (constraint) return constraint;
    throw invalid(`The options have no constraint named ${quote(name)}`);
  }

  /** With the settings of each state that an operator-state chooses. */
  inStates(choices: readonly Tag[]): QueryOptions {
    const states = choices.map((choice) => {
      const [operator, name] = [choice.require("operator-name"), choice.require("state-name")];
      const state = this.named(operator, "operator")
        ?.all("state")
        .find((each) => each.get("name") === name);
      if (state) return state;
      throw invalid(`The options have no operator ${quote(operator)} with a state ${quote(name)}`);
    });
    return states.length === 0 ? this : new QueryOptions(this.context, states.reduce(overridden, this.tag));
  }

  /** The application's function that a tag names with apply, ns and at. */
  functionOf(tag: Tag, arity: number): FunctionItem {
    const name = new QName(tag.require("ns"), tag.require("apply"));
    const found = this.context.findFunction(name, arity, tag.require("at"));
    if (found) return found;
    throw new CoppiceError(
      "XPST0017",
      `There is no function ${name.expanded}#${arity} in ${tag.require("at")}`,
    );
  }
}

/** Raises an error that names what has no meaning here. */
export function supported(tag: Tag): Tag {
  const unknown = unknownParts(tag);
  if (unknown.length > 0) throw unsupported(unknown.join(", nor "));
  return tag;
}

/** A constraint's or a source's one child that says what kind it is. */
export function definitionOf(constraint: Tag): Tag {
  return (
    constraint.tags.find(({ name }) => !/^annotation$|-option$/.test(name)) ?? constraint.lacks("definition")
  );
}

/** A setting replaces those of its kind, and a definition that of its name. Additional queries add up. */
export function overridden(base: Tag, overrides: Tag): Tag {
  const keyOf = (tag: Tag): string =>
    `${tag.name} ${tag.attributes.get("name") ?? tag.attributes.get("ref") ?? ""}`;
  const replaced = new Set(overrides.tags.filter(({ name }) => name !== "additional-query").map(keyOf));
  return base.with([...base.tags.filter((tag) => !replaced.has(keyOf(tag))), ...overrides.content]);
}
