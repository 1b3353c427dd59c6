import type { QName } from "./atomic/qname.ts";
import { CoppiceError } from "./errors.ts";
import type { FunctionItem, Recipe } from "./function-item.ts";
import { MarkLogicValue } from "./marklogic-values.ts";

/** xdmp:function: a function known by name alone, and looked up when a call gives its arity. */
export class FunctionReference extends MarkLogicValue {
  readonly name: QName;
  readonly modulePath: string | undefined;
  readonly recipe: () => Recipe;
  private readonly find: (arity: number) => FunctionItem | undefined;

  constructor(
    name: QName,
    modulePath: string | undefined,
    find: (arity: number) => FunctionItem | undefined,
    recipe: () => Recipe,
  ) {
    super();
    this.recipe = recipe;
    this.name = name;
    this.modulePath = modulePath;
    this.find = find;
  }

  get type(): string {
    return "xdmp:function";
  }

  resolve(arity: number): FunctionItem {
    const found = this.find(arity);
    if (found !== undefined) return found;
    const place = this.modulePath === undefined ? "" : ` in ${this.modulePath}`;
    throw new CoppiceError("XPST0017", `There is no function ${this.toString()}#${arity}${place}`);
  }

  toString(): string {
    return String(this.name);
  }
}
