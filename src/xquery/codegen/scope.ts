import type { Location } from "../../model/errors.ts";
import type { Types } from "../inference/types.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import type { Expr } from "../syntax/tree.ts";
import type { Code, Place } from "./code.ts";
import type { Stream } from "./stream.ts";
import type { Unit } from "./unit.ts";
import { settled, type Value } from "./value.ts";

export interface Focus {
  readonly item: Value;
  /** Absent where nothing asks for them. */
  readonly position?: string;
  readonly size?: string;
  /** The item's code may be `undefined`, as the caller need not supply one. */
  readonly mayBeAbsent?: boolean;
  readonly place: Place;
}

/** The surroundings in which one expression is compiled. */
export class Scope {
  readonly unit: Unit;
  readonly code: Code;
  readonly types: Types;
  readonly location: Location;
  readonly focus: Focus | undefined;
  /** Names the error that the enclosing catch clause handles. */
  readonly caught: string | undefined;

  constructor(unit: Unit, location: Location, focus?: Focus, caught?: string) {
    this.unit = unit;
    this.code = unit.code;
    this.types = unit.types;
    this.location = location;
    this.focus = focus;
    this.caught = caught;
  }

  /** The static context of the module. */
  get context(): StaticContext {
    return this.unit.contextAt(this.location);
  }

  get isMarkLogic(): boolean {
    return this.context.dialect === "1.0-ml";
  }

  stream(expr: Expr): Stream {
    return this.unit.compile(expr, this.at(expr.location));
  }

  at(location: Location): Scope {
    return new Scope(this.unit, location, this.focus, this.caught);
  }

  focusedOn(item: Value, position?: string, size?: string): Scope {
    const focus = { item: settled(this.code, item), position, size, place: this.code.place() };
    return new Scope(this.unit, this.location, focus, this.caught);
  }

  catching(error: string): Scope {
    return new Scope(this.unit, this.location, this.focus, error);
  }

  /** An expression that notes this location, so that an error from `expression` is reported here. */
  located(expression: string): string {
    return `(at = ${this.unit.locations.push(this.location) - 1}, ${expression})`;
  }

  /** An expression that calls a function of the runtime that may fail. */
  attempt(callee: (...args: never[]) => unknown, ...args: readonly string[]): string {
    return this.located(this.code.call(callee, ...args));
  }
}
