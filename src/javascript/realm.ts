import { CoppiceError } from "../model/errors.ts";
import type { CallContext } from "../xquery/context.ts";
import { type Crossing, type Opaque, Sandbox } from "../sandbox/sandbox.ts";
import { scriptOf } from "../sandbox/script.ts";
import { createToolkit, type Tool } from "./toolkit.ts";

export type Member<Self> = (self: Self, realm: Realm, ...args: Crossing[]) => Crossing;
export type Members<Self> = Readonly<Record<string, Member<Self>>>;

/** A class that scripts see, and that the host implements. Each instance stands for a `Self` of the host's. */
export interface ScriptClass<Self> {
  readonly name: string;
  readonly parent?: ScriptClass<never>;
  readonly holds: (held: unknown) => boolean;
  readonly getters?: Members<Self>;
  readonly methods?: Members<Self>;
  /** Without it, `new` is an error. */
  readonly construct?: (realm: Realm, ...args: Crossing[]) => Crossing;
  readonly addStatics?: (realm: Realm, constructor: Crossing) => void;
}

/** Its constructor returns another object, so a subclass's private field is added to that. */
const Adopting = function (target: object) {
  return target;
} as unknown as new (target: object) => object;

/** Ties a host value to a script's object: unseen by the script, and collected with the object. */
class Tie extends Adopting {
  readonly #held: unknown;

  constructor(target: Opaque, held: unknown) {
    super(target);
    this.#held = held;
  }

  static heldBy(value: Crossing): unknown {
    return isObject(value) && #held in value ? (value as Tie).#held : undefined;
  }
}

export function isObject(value: Crossing): value is Opaque {
  return (typeof value === "object" && value !== null) || typeof value === "function";
}

/** What a script's object stands for, if anything. */
export function heldBy(value: Crossing): unknown {
  return Tie.heldBy(value);
}

/** `target` must be new. */
export function tie(target: Crossing, held: unknown): Crossing {
  return new Tie(target as Opaque, held) as unknown as Opaque;
}

/** Where a script runs: its sandbox, and the means to build and read values in there. */
export class Realm {
  readonly sandbox = new Sandbox();
  /** That of the present run. */
  context: CallContext;
  private readonly toolkit = this.sandbox.call(this.sandbox.run(scriptOf(createToolkit)));
  private readonly made = new Map<object, Crossing>();

  constructor(context: CallContext) {
    this.context = context;
  }

  use(tool: Tool, ...args: Crossing[]): Crossing {
    return this.sandbox.call(this.toolkit, tool, ...args);
  }

  /** Makes something once in this realm. */
  once(key: object, make: () => Crossing): Crossing {
    if (!this.made.has(key)) this.made.set(key, make());
    return this.made.get(key);
  }

  lazyObject(known: ReadonlySet<string>, make: (name: string) => Crossing): Crossing {
    return this.sandbox.lazyObject(known, make);
  }

  /** As `String` converts it. */
  text(value: Crossing): string {
    const text = isObject(value) ? this.use("text", value) : value;
    return isObject(text) ? "" : String(text);
  }

  /** Zero for what is neither a number nor a string. */
  number(value: Crossing): number {
    return typeof value === "number" || typeof value === "string" ? Number(value) : 0;
  }

  array(members: Iterable<Crossing>): Crossing {
    const array = this.use("array");
    let index = 0;
    for (const member of members) this.use("put", array, index++, member);
    return array;
  }

  membersOf(array: Crossing): Crossing[] {
    const length = this.number(this.use("get", array, "length"));
    const members: Crossing[] = [];
    for (let index = 0; index < length; index++) members.push(this.use("get", array, index));
    return members;
  }

  object(entries: Iterable<readonly [string, Crossing]>): Crossing {
    const object = this.use("create");
    for (const [key, value] of entries) this.use("put", object, key, value);
    return object;
  }

  entriesOf(object: Crossing): [string, Crossing][] {
    return this.membersOf(this.use("keys", object)).map((key) => [
      this.text(key),
      this.use("get", object, key),
    ]);
  }

  /** An iterator over what `step` gives, until that is undefined. */
  iterator(step: () => Crossing): Crossing {
    return this.use("iterator", this.sandbox.expose(step));
  }

  /** One that has a name and a prototype, and takes `new`. */
  function(name: string, implementation: (...args: Crossing[]) => Crossing): Crossing {
    return this.use("defineClass", name, null, this.sandbox.expose(implementation));
  }

  /** Adds a function for each name to an object. `call` is given the name's index. */
  addFunctions(
    target: Crossing,
    names: readonly string[],
    call: (index: number, args: Crossing[]) => Crossing,
  ): Crossing {
    const invoke = this.sandbox.expose((index, _, ...args) => call(this.number(index), args));
    this.use("defineMembers", target, names.join(" "), "function", invoke);
    return target;
  }

  instance<Self>(type: ScriptClass<Self>, held: Self): Crossing {
    return tie(this.use("create", this.prototypeOf(type)), held);
  }

  constructorOf(type: ScriptClass<never>): Crossing {
    return this.use("get", this.prototypeOf(type), "constructor");
  }

  prototypeOf(type: ScriptClass<never>): Crossing {
    return this.made.get(type) ?? this.once(type, () => this.define(type));
  }

  private define(type: ScriptClass<never>): Crossing {
    const construct = this.sandbox.expose((...args) => {
      if (type.construct) return type.construct(this, ...args);
      throw new CoppiceError("XDMP-ARG", `A ${type.name} cannot be made with new`);
    });
    const constructor = this.use(
      "defineClass",
      type.name,
      type.parent ? this.prototypeOf(type.parent) : null,
      construct,
    );
    const prototype = this.use("get", constructor, "prototype");
    if (type.getters) this.addMembers(type, prototype, type.getters, "getter");
    if (type.methods) this.addMembers(type, prototype, type.methods, "method");
    type.addStatics?.(this, constructor);
    return prototype;
  }

  private addMembers(
    type: ScriptClass<never>,
    prototype: Crossing,
    members: Members<never>,
    kind: string,
  ): void {
    const names = Object.keys(members);
    const implementations = Object.values(members);
    const invoke = this.sandbox.expose((place, self, ...args) => {
      const index = this.number(place);
      const held = heldBy(self);
      if (type.holds(held)) return implementations[index](held as never, this, ...args);
      throw new CoppiceError("XDMP-ARG", `${names[index]} was used on something that is no ${type.name}`);
    });
    this.use("defineMembers", prototype, names.join(" "), kind, invoke);
  }
}
