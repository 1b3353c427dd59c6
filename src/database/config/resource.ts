import type { PathCompiler } from "../../index/columns/extract.ts";
import type { Configuration } from "./configuration.ts";
import type { Properties, PropertyTable } from "./property.ts";

/** A kind of thing in the configuration, as `config apply`, the Management API and the admin library edit it. */
export interface ResourceKind {
  /** As in `database-default-list`. */
  readonly name: string;
  /** The keys that tell one from another. The first holds its name. */
  readonly identity: readonly string[];
  readonly table: PropertyTable;
  /** MarkLogic's keys that change nothing here. They are stored and shown as they were given. */
  readonly kept?: RegExp;
  /** Even to read one takes the role `security`. */
  readonly isSecurity?: boolean;
  /** With their defaults, and without their secrets. */
  all(configuration: Configuration): readonly Properties[];
  /** In decimal. By default it follows from the kind and the name. */
  idOf?(resource: Properties): string;
  /** Only to tell whether it has changed. */
  secretOf?(configuration: Configuration, resource: Properties): string | undefined;
  /** Creates one, or changes the properties given, which have been read with `table`. */
  save(configuration: Configuration, given: Properties, compilePath: PathCompiler): Configuration;
  remove(configuration: Configuration, resource: Properties): Configuration;
  /** Throws if they do not fit each other, or the rest of the configuration. */
  check?(configuration: Configuration): void;
}

export function isKept({ table, kept }: ResourceKind, key: string): boolean {
  return !Object.hasOwn(table, key) && kept?.test(key) === true;
}

/** Lays `given` over the member that has the same value for `key`, or adds it. */
export function merged<Member extends Properties>(
  members: readonly Member[],
  key: string,
  given: Member,
): Member[] {
  const index = members.findIndex((member) => member[key] === given[key]);
  return index < 0 ? [...members, given] : members.with(index, { ...members[index], ...given });
}
