import type { QName } from "../../model/atomic/qname.ts";
import type { Variable } from "../syntax/tree.ts";

/** The local variables in scope, as a stack. */
export class Scope {
  private readonly stack: Variable[] = [];
  /** By expanded name, the innermost last. */
  private readonly bindings = new Map<string, Variable[]>();

  get size(): number {
    return this.stack.length;
  }

  find(name: QName): Variable | undefined {
    return this.bindings.get(name.expanded)?.at(-1);
  }

  bind(...variables: readonly (Variable | undefined)[]): void {
    for (const variable of variables) {
      if (!variable) continue;
      this.stack.push(variable);
      const key = variable.name.expanded;
      const shadowed = this.bindings.get(key);
      if (shadowed) shadowed.push(variable);
      else this.bindings.set(key, [variable]);
    }
  }

  /** Those bound since the scope had this size, and not shadowed. */
  visibleSince(size: number): Variable[] {
    return this.stack.slice(size).filter((variable) => this.find(variable.name) === variable);
  }

  /** Runs `work` with these variables in scope. They, and any that it binds, go out of scope after it. */
  within<Result>(variables: readonly (Variable | undefined)[], work: () => Result): Result {
    const { size } = this;
    this.bind(...variables);
    const result = work();
    for (const variable of this.stack.splice(size)) this.bindings.get(variable.name.expanded)?.pop();
    return result;
  }
}
