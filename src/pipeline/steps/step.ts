// How a built-in step is declared, and what it is given.
import { parseInteger, trimWhitespace } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { KIND_NAMES } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { checkCount } from "../compile/ports.ts";
import type {
  Caller,
  Environment,
  Frame,
  PortDeclaration,
  Ports,
  StepType,
  Value,
  Values,
} from "../model.ts";
import { composeName, STEP_PREFIXES } from "../names.ts";
import { type Parameter, readParameters } from "../parameters.ts";
import { type Edit, rewrite } from "../rewrite.ts";
import type { Expressions, Focus } from "../xpath.ts";

export const REQUIRED = Symbol("required");
export const OPTIONAL = Symbol("optional");

type Documents = XNode | readonly XNode[];

export interface StepDefinition {
  /** With one of the STEP_PREFIXES. */
  readonly type: string;
  /** A `*` after a port's name lets it take a sequence. The first port is primary, unless a `?` follows it. */
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  /** Whether it has the port "parameters", and if so whether that is primary. */
  readonly parameters?: "primary" | "secondary";
  /** A string is the option's default. */
  readonly options?: Readonly<Record<string, string | typeof REQUIRED | typeof OPTIONAL>>;
  /** Returns what goes to its one output, or what goes to each. A step without it is only declared. */
  run?(step: Step): Documents | Ports | Promise<Documents | Ports>;
}

/** The ports of most steps. */
export const ONE_TO_ONE = { inputs: ["source"], outputs: ["result"] } as const;

/** An option that is a name, with the two that can give its prefix and namespace. */
export function nameOptions(option: string, stem: string = option): StepDefinition["options"] {
  return { [option]: REQUIRED, [`${stem}-prefix`]: OPTIONAL, [`${stem}-namespace`]: OPTIONAL };
}

export function stepTypeOf(definition: StepDefinition): StepType {
  const { parameters, options = {} } = definition;
  const inputs = (definition.inputs ?? []).map(portOf);
  const outputs = (definition.outputs ?? []).map(portOf);
  if (parameters)
    inputs.push({
      name: "parameters",
      isPrimary: parameters === "primary",
      isSequence: true,
      isParameters: true,
    });
  return {
    inputs,
    outputs,
    options: Object.entries(options).map(([name, value]) => ({
      name: new QName("", name),
      isRequired: value === REQUIRED,
    })),
    isAvailable: definition.run !== undefined,
    async run(documents, values, caller) {
      if (!definition.run) throw new CoppiceError("XD0017", "This optional step is not supported");
      for (const port of inputs) checkCount(port, documents.get(port.name) ?? [], "XD0006");
      const result = await definition.run(new Step(definition, documents, values, caller));
      return result instanceof Map
        ? result
        : new Map(outputs.map(({ name }) => [name, [result as Documents].flat()]));
    },
  };
}

function portOf(text: string, index: number): PortDeclaration {
  return {
    name: text.replace(/[*?]/g, ""),
    isPrimary: index === 0 && !text.includes("?"),
    isSequence: text.includes("*"),
  };
}

/** One run of a built-in step. */
export class Step {
  readonly frame: Frame;
  readonly expressions: Expressions;
  private readonly definition: StepDefinition;
  private readonly documents: Ports;
  private readonly values: Values;

  constructor(definition: StepDefinition, documents: Ports, values: Values, { frame, expressions }: Caller) {
    this.definition = definition;
    this.documents = documents;
    this.values = values;
    this.frame = frame;
    this.expressions = expressions;
  }

  get environment(): Environment {
    return this.frame.environment;
  }

  /** The first document on the port "source". */
  get source(): XNode {
    return this.input("source")[0];
  }

  input(port: string): readonly XNode[] {
    return this.documents.get(port) ?? [];
  }

  parameters(): Parameter[] {
    return readParameters(this.input("parameters"));
  }

  /** What the pipeline gave, without regard to a default. */
  given(option: string): Value | undefined {
    return this.values.get(option);
  }

  /** Of an option that is required, or has a default. */
  value(option: string): Value {
    const text = this.definition.options?.[option];
    return (
      this.given(option) ?? {
        text: typeof text === "string" ? text : "",
        namespaces: STEP_PREFIXES,
        baseUri: undefined,
      }
    );
  }

  text(option: string): string {
    return this.value(option).text;
  }

  optional(option: string): string | undefined {
    return this.given(option)?.text;
  }

  choice<Choice extends string>(option: string, choices: readonly Choice[], code: string = "XD0019"): Choice {
    const text = trimWhitespace(this.text(option));
    const choice = choices.find((each) => each === text);
    if (choice !== undefined) return choice;
    throw new CoppiceError(code, `The option "${option}" is "${text}", not one of ${choices.join(", ")}`);
  }

  flag(option: string): boolean {
    return ["true", "1"].includes(this.choice(option, ["true", "false", "1", "0"]));
  }

  integer(option: string): number {
    const integer = parseInteger(trimWhitespace(this.text(option)));
    if (integer !== undefined) return Number(integer);
    throw new CoppiceError("XD0019", `The option "${option}" is "${this.text(option)}", not a whole number`);
  }

  /** Resolved against the place where it was written. */
  uri(option: string): string {
    const { text, baseUri } = this.value(option);
    return resolveUri(trimWhitespace(text), baseUri);
  }

  /** See `nameOptions`. */
  name(option: string, stem: string = option): QName {
    const { text, namespaces } = this.value(option);
    return composeName(text, namespaces, this.optional(`${stem}-prefix`), this.optional(`${stem}-namespace`));
  }

  /** Evaluates an option whose value is an expression. */
  evaluate(option: string, focus: Focus): Item[] {
    return this.expressions.evaluate(this.value(option), this.frame, focus);
  }

  /** The nodes of the source that the option "match" selects, which must be of these kinds. */
  matches(kinds?: readonly number[], code: string = "XC0023"): XNode[] {
    const matches = this.expressions.matches(this.value("match"), this.frame, this.source);
    const unfit = kinds && matches.find(({ kind }) => !kinds.includes(kind));
    if (!unfit) return matches;
    throw new CoppiceError(
      code,
      `The pattern "${this.text("match")}" cannot match ${KIND_NAMES[unfit.kind]} nodes here`,
    );
  }

  /** The source, with its matches edited. */
  edit(kinds: readonly number[] | undefined, edit: Edit): XNode {
    return rewrite(this.source, this.matches(kinds), edit);
  }
}
