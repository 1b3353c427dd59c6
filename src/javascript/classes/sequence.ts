import { itemText } from "../../formats/serialize/item-text.ts";
import type { Item, Sequence } from "../../model/item.ts";
import type { LazyItems } from "../../xquery/builtin.ts";
import { toItems } from "../from-script.ts";
import { heldBy, type Realm, type ScriptClass } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { toScript } from "../to-script.ts";

/** Gives the next value, or undefined at the end. */
type Step = () => Crossing;

/** What a script's Sequence stands for. */
export abstract class ScriptSequence {
  /** Where `next()` has got to. */
  position: Step | undefined;

  abstract count(): number;
  abstract items(realm: Realm): Sequence;
  abstract steps(realm: Realm): Step;
  /** From `start` up to `end`, counted from 0. */
  abstract slice(start: number, end: number): ScriptSequence;

  /** Like `items`, without holding them all. */
  stream(realm: Realm): Iterable<Item> {
    return this.items(realm);
  }

  *values(realm: Realm): Generator<Crossing> {
    const step = this.steps(realm);
    for (let value = step(); value !== undefined; value = step()) yield value;
  }
}

/** Items that a function returned. Nothing is read, or waited for, before the script asks. */
export class ItemList extends ScriptSequence {
  private readonly source: Sequence | LazyItems;

  constructor(source: Sequence | LazyItems) {
    super();
    this.source = source;
  }

  count(): number {
    const { source } = this;
    if (isArray(source)) return source.length;
    if (source.count) return source.count();
    let count = 0;
    for (const iterator = source[Symbol.iterator](); !iterator.next().done;) count++;
    return count;
  }

  items(): Sequence {
    return isArray(this.source) ? this.source : [...this.source];
  }

  override stream(): Iterable<Item> {
    return this.source;
  }

  steps(realm: Realm): Step {
    const iterator = this.source[Symbol.iterator]();
    return () => {
      const next = iterator.next();
      return next.done ? undefined : toScript(realm, next.value);
    };
  }

  slice(start: number, end: number): ScriptSequence {
    const { source } = this;
    if (isArray(source)) return new ItemList(source.slice(start, end));
    return new ItemList({
      *[Symbol.iterator]() {
        let index = 0;
        for (const item of start < end ? source : []) {
          if (index++ >= start) yield item;
          if (index >= end) return;
        }
      },
    });
  }
}

/** Values that the script gave, and gets back as they are. */
class ValueList extends ScriptSequence {
  private readonly list: readonly Crossing[];

  constructor(list: readonly Crossing[]) {
    super();
    this.list = list;
  }

  count(): number {
    return this.list.length;
  }

  items(realm: Realm): Sequence {
    return this.list.flatMap((value) => toItems(realm, value));
  }

  steps(): Step {
    let index = 0;
    return () => this.list[index++];
  }

  slice(start: number, end: number): ScriptSequence {
    return new ValueList(this.list.slice(start, end));
  }
}

function isArray(source: Sequence | LazyItems): source is Sequence {
  return Array.isArray(source);
}

function sequenceOf(realm: Realm, values: readonly Crossing[]): Crossing {
  const flattened = values.flatMap((value) => {
    const held = heldBy(value);
    return held instanceof ScriptSequence ? [...held.values(realm)] : [value];
  });
  return wrapSequence(
    realm,
    new ValueList(flattened.filter((value) => value !== undefined && value !== null)),
  );
}

function toObject(self: ScriptSequence, realm: Realm): Crossing {
  return realm.array(self.values(realm));
}

export const SEQUENCE: ScriptClass<ScriptSequence> = {
  name: "Sequence",
  holds: (held) => held instanceof ScriptSequence,
  construct: (realm, ...values) => sequenceOf(realm, values),
  addStatics: (realm, constructor) =>
    void realm.addFunctions(constructor, ["from"], (_, args) =>
      sequenceOf(realm, realm.membersOf(realm.use("arrayFrom", ...args))),
    ),
  getters: { count: (self) => self.count() },
  methods: {
    "@@iterator": (self, realm) => realm.iterator(self.steps(realm)),
    toArray: toObject,
    toObject,
    toString: (self: ScriptSequence, realm: Realm) => self.items(realm).map(itemText).join("\n"),
    valueOf(self: ScriptSequence, realm: Realm) {
      const [first, ...others] = self.slice(0, 2).values(realm);
      return others.length === 0 && first !== undefined ? first : toObject(self, realm);
    },
    toJSON(self, realm) {
      const values = [...self.values(realm)];
      if (values.length > 1) return realm.array(values);
      return values.length === 0 ? null : realm.use("plain", values[0]);
    },
    clone: (self, realm) => wrapSequence(realm, self.slice(0, Infinity)),
    next(self, realm) {
      const value = (self.position ??= self.steps(realm))();
      return realm.object(Object.entries({ value, done: value === undefined }));
    },
  },
};

export function wrapSequence(realm: Realm, sequence: ScriptSequence): Crossing {
  return realm.instance(SEQUENCE, sequence);
}
