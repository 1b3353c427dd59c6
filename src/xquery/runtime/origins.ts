// Where function items come from, so that they can be written out. ../revive.ts makes them again.
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionOrigin, Recipe } from "../../model/function-item.ts";
import type { Sequence } from "../../model/item.ts";
import { type Loose, toSequence } from "../../model/loose.ts";
import { calleeOf, hasEffect, UPDATES } from "../inference/effects.ts";
import { isOfType } from "../inference/static-type.ts";
import type { Types } from "../inference/types.ts";
import type { Entry, Listing } from "../listing.ts";
import type { Annotation, FunctionDeclaration } from "../syntax/declarations.ts";
import type { Dialect } from "../syntax/static-context.ts";
import { children } from "../syntax/traverse.ts";
import type { Expr, Variable } from "../syntax/tree.ts";
import { boxResult } from "./boxing.ts";
import type { Run } from "./run.ts";

/** A place in the code that makes function items. */
export interface Site {
  readonly entry: Entry;
  readonly body: Expr;
  readonly annotations: readonly Annotation[];
  readonly locals: readonly Variable[];
  readonly types: Types;
  /** Those that its body uses, also through the functions that it calls. Found on first use. */
  globals?: readonly Variable[];
}

export class Closure implements FunctionOrigin {
  private readonly run: Run;
  private readonly site: Site;
  private readonly readLocals: (() => Sequence[]) | undefined;

  constructor(run: Run, site: Site, readLocals?: () => Sequence[]) {
    this.run = run;
    this.site = site;
    this.readLocals = readLocals;
  }

  get annotations(): readonly Annotation[] {
    return this.site.annotations;
  }

  get isUpdate(): boolean {
    return hasEffect(this.site.body, UPDATES);
  }

  recipe(): Recipe {
    const { run, site } = this;
    const values = this.readLocals?.() ?? [];
    const captured = new Map(site.locals.map((variable, index) => [capturedName(variable), values[index]]));
    for (const variable of (site.globals ??= globalsOf(site.body))) {
      const value = this.valueOf(variable);
      if (value) captured.set(variable.name.clarkName, value);
    }
    return recipeOf(run, site.entry, captured);
  }

  /** Nothing if computing it fails. It then fails where the function uses it, if it ever does. */
  private valueOf(variable: Variable): Sequence | undefined {
    const global = this.run.globals.get(variable);
    const type = this.site.types.ofVariable(variable);
    try {
      const packed = global?.get();
      if (!global) return undefined;
      return isOfType(type.item, "xs:double") ? boxResult(packed, type) : toSequence(packed as Loose);
    } catch (error) {
      if (error instanceof CoppiceError) return undefined;
      throw error;
    }
  }
}

/** It differs from the name of any global variable that the local one hides. */
export function capturedName({ name }: Variable): string {
  return `{urn:coppice:captured:${name.namespace}}${name.local}`;
}

export function recipeOf({ linker }: Run, entry: Entry, captured: ReadonlyMap<string, Sequence>): Recipe {
  return { listing: linker.listing(), entry: JSON.stringify([linker.statement, entry]), captured };
}

/** The values of the global variables that the declared functions of a name use, whatever their arity. */
export function globalsOfNamed({ declared }: Run, name: QName): Map<string, Sequence> {
  const recipes = [...declared.values()].flatMap(
    (item) => (item.name?.equals(name) && item.origin?.recipe()) || [],
  );
  return new Map(recipes.flatMap((recipe) => ("captured" in recipe ? [...recipe.captured] : [])));
}

export function predefinedOrigin(
  name: QName,
  arity: number,
  dialect: Dialect,
  isUpdate: boolean,
): FunctionOrigin {
  const recipe = (): Recipe => ({
    listing: JSON.stringify({
      text: `Q{${name.namespace}}${name.local}#${arity}`,
      dialect,
    } satisfies Listing),
    entry: JSON.stringify([0, { kind: "body" } satisfies Entry]),
    captured: new Map(),
  });
  return { isUpdate, recipe };
}

function globalsOf(body: Expr): Variable[] {
  const globals = new Set<Variable>();
  const callees = new Set<FunctionDeclaration>();
  const visit = (expr: Expr): void => {
    if (expr.kind === "variable" && expr.variable.global) globals.add(expr.variable);
    const callee = calleeOf(expr);
    if (callee) callees.add(callee);
    children(expr).forEach(visit);
  };
  visit(body);
  for (const callee of callees) visit(callee.body);
  return [...globals];
}
