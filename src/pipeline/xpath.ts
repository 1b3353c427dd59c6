import { builtins } from "../functions/index.ts";
import type { XArray } from "../model/array.ts";
import { UntypedAtomic } from "../model/atomic/strings.ts";
import { stringOf } from "../model/atomize.ts";
import { effectiveBooleanValue } from "../model/boolean-value.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNode, type Item, type Sequence } from "../model/item.ts";
import { XPROC_NAMESPACE } from "../model/namespaces.ts";
import type { XNode } from "../model/nodes/node.ts";
import { RecentlyUsed } from "../model/recently-used.ts";
import { compile, type Statement } from "../xquery/index.ts";
import type { Frame, Value } from "./model.ts";
import { patternToPath } from "./patterns.ts";
import { atSite, type Names, pipelineFunctions } from "./xpath-functions.ts";

/** A pipeline can compute expressions without end. */
const MAX_CACHED = 256;

/** The first row of a name and arity hides the others. */
export const PIPELINE_FUNCTIONS = [...pipelineFunctions, ...builtins];

export interface Expression extends Value {
  /** What the user wrote, if the text was derived from that. */
  readonly written?: string;
}

export interface Focus {
  readonly item?: Item;
  /** Variables that the step itself defines, by Clark name. */
  readonly variables?: ReadonlyMap<string, Sequence>;
}

/** Evaluates the expressions at one place in a pipeline. Each is compiled once. */
export class Expressions {
  private readonly names: Names;
  private readonly compiled = new RecentlyUsed<Statement>(MAX_CACHED);

  constructor(names: Names) {
    this.names = names;
  }

  /** Raises the static errors of an expression before it is needed. */
  check(expression: Expression): void {
    reporting(expression, () => this.statement(expression, []));
  }

  evaluate(expression: Expression, frame: Frame, focus: Focus = {}): Item[] {
    const variables = new Map(focus.variables);
    const statement = reporting(expression, () => this.statement(expression, [...variables.keys()]));
    for (const [name, variable] of this.names.variables) {
      const value = frame.values.get(variable);
      if (value && !variables.has(name)) variables.set(name, [new UntypedAtomic(value.text)]);
    }
    const items: Item[] = [];
    const input = { variables, contextItem: focus.item };
    reporting(expression, () =>
      atSite({ names: this.names, frame, item: focus.item }, () =>
        statement.run(frame.environment.context, input, (item) => items.push(item)),
      ),
    );
    return items;
  }

  test(expression: Expression, frame: Frame, focus?: Focus): boolean {
    const items = this.evaluate(expression, frame, focus);
    return reporting(expression, () => effectiveBooleanValue(items, false));
  }

  /** The value for each of the items, which are the context in turn. */
  evaluateForEach(expression: Expression, frame: Frame, items: Sequence): Sequence[] {
    const mapped = {
      ...expression,
      text: `$Q{${XPROC_NAMESPACE}}items ! [(${expression.text})]`,
      written: expression.text,
    };
    const arrays = this.evaluate(mapped, frame, {
      variables: new Map([[`{${XPROC_NAMESPACE}}items`, items]]),
    });
    return arrays.map((array) => (array as XArray).members()[0]);
  }

  /** The nodes that match an XSLT pattern, in document order. */
  matches(pattern: Value, frame: Frame, document: XNode): XNode[] {
    const items = this.evaluate(patternToPath(pattern), frame, { item: document });
    if (items.every((item) => isNode(item) && item.table === document.table)) return items as XNode[];
    throw new CoppiceError("XD0023", `"${pattern.text}" is not a pattern`);
  }

  private statement({ text, namespaces, baseUri }: Value, ownVariables: readonly string[]): Statement {
    return this.compiled.get(JSON.stringify([text, baseUri, ...namespaces]), () => {
      // In XPath an ampersand is itself, and no prefix means no namespace.
      const [statement] = compile(text.replaceAll("&", "&amp;"), {
        functions: PIPELINE_FUNCTIONS,
        dialect: "3.1",
        isXPath: true,
        baseUri,
        namespaces: new Map([...namespaces].filter(([prefix]) => prefix !== "")),
        variables: [...new Set([...this.names.variables.keys(), ...ownVariables])],
      }).statements;
      if (statement.isUpdate) throw new CoppiceError("XD0023", "Only the ml: steps can update the database");
      return statement;
    });
  }
}

/** As Calabash does, this joins the items of a sequence. */
export function stringOfAll(items: Sequence): string {
  return items.map(stringOf).join("");
}

function reporting<Result>({ text, written = text }: Expression, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    if (!(cause instanceof CoppiceError) || cause.code.startsWith("XD0")) throw cause;
    const lacksFocus = cause.code === "XPDY0002" && !cause.message.includes("$");
    throw new CoppiceError(
      lacksFocus ? "XD0026" : "XD0023",
      `${cause.message} (${cause.code} in "${written}")`,
      { cause },
    );
  }
}
