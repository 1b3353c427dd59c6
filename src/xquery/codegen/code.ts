/** A point in the generated code where a declaration can be added later. */
export interface Place {
  /** Of two places that are both in scope, the later is the inner one. */
  readonly index: number;
  readonly loopDepth: number;
}

/**
 * JavaScript under construction. Nothing a user wrote may be given to it as text: names, strings
 * and all other values go through `constant`, so they can never become code.
 */
export class Code {
  /** How many loops and function bodies lie around the next line. */
  loopDepth = 0;
  /** The loop depth of the innermost function's body. */
  functionDepth = 0;
  readonly lines: string[] = [];
  private readonly constants = new Map<unknown, string>();
  private nameCount = 0;

  name(hint: string): string {
    return `${hint}${this.nameCount++}`;
  }

  constant(value: unknown): string {
    if (typeof value === "boolean" || value === undefined) return String(value);
    if (typeof value === "number")
      return Object.is(value, -0) ? "(-0)" : value < 0 ? `(${value})` : String(value);
    let name = this.constants.get(value);
    if (name === undefined) {
      name = this.name(typeof value === "function" ? `${value.name.replace(/\W/g, "")}_` : "constant");
      this.constants.set(value, name);
    }
    return name;
  }

  /** An expression that calls a function of the runtime. */
  call(callee: (...args: never[]) => unknown, ...args: readonly string[]): string {
    return `${this.constant(callee)}(${args.join(", ")})`;
  }

  construct(type: new (...args: never[]) => unknown, ...args: readonly string[]): string {
    return `new ${this.constant(type)}(${args.join(", ")})`;
  }

  line(text: string): void {
    this.lines.push(text);
  }

  /** Evaluates the expression here, and returns a name for its value. */
  define(expression: string): string {
    const name = this.name("value");
    this.line(`const ${name} = ${expression};`);
    return name;
  }

  /** Like `define`, but a number or a name that is never assigned stands for itself. */
  reuse(expression: string): string {
    return /^((value|constant|argument|index)?\d+|true|false)$/.test(expression)
      ? expression
      : this.define(expression);
  }

  /** Declares a variable that later lines may assign. */
  variable(initial = "undefined"): string {
    const name = this.name("slot");
    this.line(`let ${name} = ${initial};`);
    return name;
  }

  block(head: string, body: () => void): void {
    this.line(`${head} {`);
    body();
    this.line("}");
  }

  when(condition: string, then: () => void, otherwise?: () => void): void {
    this.block(`if (${condition})`, then);
    if (otherwise) this.block("else", otherwise);
  }

  procedure(name: string, parameters: readonly string[], body: () => void): void {
    const outer = this.functionDepth;
    this.functionDepth = this.loopDepth + 1;
    this.loop(`function ${name}(${parameters.join(", ")})`, body);
    this.functionDepth = outer;
  }

  loop(head: string, body: () => void): void {
    this.atLoopDepth(this.loopDepth + 1, () => this.block(head, body));
  }

  /** Runs the body with each number from `start` up to, but not including, `end`. */
  count(start: string, end: string, body: (index: string) => void): void {
    const index = this.name("index");
    this.loop(`for (let ${index} = ${start}; ${index} < ${end}; ${index}++)`, () => body(index));
  }

  /** Gives the body a statement that skips the rest of it. */
  exitable(body: (exit: string) => void): void {
    const label = this.name("exit");
    this.block(`${label}:`, () => body(`break ${label};`));
  }

  atLoopDepth(depth: number, body: () => void): void {
    const outer = this.loopDepth;
    this.loopDepth = depth;
    body();
    this.loopDepth = outer;
  }

  place(): Place {
    return { index: this.lines.push("") - 1, loopDepth: this.loopDepth };
  }

  declareAt(place: Place, declaration: string): void {
    this.lines[place.index] += declaration;
  }

  /** Runs the lines as the body of a function, and returns its result. Stack traces show `scriptName`. */
  evaluate(scriptName: string): unknown {
    const names = Array.from(this.constants.values(), (name, index) => `${name} = constants[${index}]`);
    const source = `"use strict";\nconst ${names.join(", ")};\n${this.lines.join("\n")}\n//# sourceURL=${scriptName}`;
    return new Function("constants", source)(Array.from(this.constants.keys(), interned));
  }
}

/** V8 keeps a property's name in one piece and only once, so it is quicker to read and to compare. */
function interned(value: unknown): unknown {
  return typeof value === "string" ? Object.keys({ __proto__: null, [value]: 0 })[0] : value;
}
