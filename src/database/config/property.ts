import { CoppiceError } from "../../model/errors.ts";

/** A resource, or some of it, under the keys of the Management API's JSON. */
export type Properties = Readonly<Record<string, unknown>>;

/** The part of JSON Schema that describes properties. */
export interface Schema {
  readonly type: "string" | "boolean" | "number" | "integer" | "array" | "object";
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  readonly writeOnly?: boolean;
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
}

/** How one property of the Management API's JSON is checked. */
export interface Property<Value> {
  /** Absent for a property that must be given. */
  readonly fallback?: Value;
  readonly schema?: Schema;
  /** `place` names the property in errors. */
  read(given: unknown, place: string): Value;
}

export type PropertyTable = Readonly<Record<string, Property<unknown>>>;

export type ValuesOf<Table extends PropertyTable> = {
  readonly [Name in keyof Table]: ReturnType<Table[Name]["read"]>;
};

export function configurationError(message: string): CoppiceError {
  return new CoppiceError("MANAGE-INVALIDPAYLOAD", message);
}

function property<Value>(
  expected: string,
  schema: Schema,
  fallback: Value | undefined,
  convert: (given: unknown, place: string) => Value | undefined,
): Property<Value> {
  const read = (given: unknown, place: string): Value => {
    const value = convert(given, place);
    if (value !== undefined) return value;
    throw configurationError(`${place} must be ${expected}, not ${JSON.stringify(given)}`);
  };
  return { fallback, schema, read };
}

export function text(fallback?: string): Property<string> {
  return property("a string", { type: "string" }, fallback, (given) =>
    typeof given === "string" ? given : undefined,
  );
}

/** No message shows its value. */
export function secret(fallback?: string): Property<string> {
  const read = (given: unknown, place: string): string => {
    if (typeof given === "string") return given;
    throw configurationError(`${place} must be a string`);
  };
  return { fallback, schema: { type: "string", writeOnly: true }, read };
}

/** A name that is safe in a path, a header and a log line. */
export function plainName(): Property<string> {
  const expected = "up to 100 letters, digits, dots, hyphens and underscores";
  return property(expected, { type: "string" }, undefined, (given) =>
    typeof given === "string" && /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(given) ? given : undefined,
  );
}

// The Management API takes booleans and numbers in quotes too.
export function flag(fallback?: boolean): Property<boolean> {
  return property("true or false", { type: "boolean" }, fallback, (given) =>
    [true, false].find((value) => given === value || given === String(value)),
  );
}

export function number(fallback?: number): Property<number> {
  return property("a number", { type: "number" }, fallback, asNumber);
}

export function whole(fallback?: number, least: number = 0, most: number = Infinity): Property<number> {
  const expected = `a whole number from ${least}${most === Infinity ? "" : ` to ${most}`}`;
  const schema: Schema = { type: "integer", minimum: least, ...(most < Infinity && { maximum: most }) };
  return property(expected, schema, fallback, (given) => {
    const value = asNumber(given) ?? NaN;
    return Number.isInteger(value) && value >= least && value <= most ? value : undefined;
  });
}

export function oneOf<const Value extends string>(
  values: readonly Value[],
  fallback?: NoInfer<Value>,
): Property<Value> {
  return property(`one of ${values.join(", ")}`, { type: "string", enum: values }, fallback, (given) =>
    values.find((value) => value === given),
  );
}

/** Empty by default. */
export function list<Value>(member: Property<Value>): Property<readonly Value[]> {
  return property<readonly Value[]>(
    "an array",
    { type: "array", items: member.schema },
    [],
    (given, place) =>
      Array.isArray(given) ? given.map((each, index) => member.read(each, `${place}[${index}]`)) : undefined,
  );
}

/** An object with the table's properties. It can have no others but those `ignored`, which are left out. */
export function record<Table extends PropertyTable>(
  table: Table,
  ignored?: RegExp,
): Property<ValuesOf<Table>> {
  return {
    schema: schemaOf(table),
    read(given: unknown, place: string): ValuesOf<Table> {
      const heeded = isObject(given) ? only(given, (name) => !ignored?.test(name)) : given;
      const values = { ...defaultsOf(table), ...readGiven(table, heeded, place) };
      const missing = Object.keys(table).find((name) => values[name] === undefined);
      if (missing !== undefined) throw configurationError(`${place} needs "${missing}"`);
      return values;
    },
  };
}

export function schemaOf(table: PropertyTable): Schema {
  const entries = Object.entries(table);
  return {
    type: "object",
    properties: Object.fromEntries(entries.map(([name, { schema }]) => [name, schema ?? { type: "string" }])),
    required: entries.flatMap(([name, { fallback }]) => (fallback === undefined ? name : [])),
  };
}

export function defaultsOf<Table extends PropertyTable>(table: Table): ValuesOf<Table> {
  const entries = Object.entries(table).map(([name, { fallback }]) => [name, fallback]);
  return Object.fromEntries(entries) as ValuesOf<Table>;
}

/** Only the properties that are given. */
export function readGiven<Table extends PropertyTable>(
  table: Table,
  given: unknown,
  place: string,
): Partial<ValuesOf<Table>> {
  if (!isObject(given)) throw configurationError(`${place} must be an object`);
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(table, name));
  if (unknown.length > 0) {
    const names = unknown.map((name) => JSON.stringify(name)).join(", ");
    throw configurationError(
      `${place || "The configuration"} has no property ${names}. It has: ${Object.keys(table).join(", ")}`,
    );
  }
  const entries = Object.entries(given).map(([name, value]) => [
    name,
    table[name].read(value, place ? `${place}.${name}` : name),
  ]);
  return Object.fromEntries(entries) as Partial<ValuesOf<Table>>;
}

/** Matches a whole key against patterns that are set apart by white space. */
export function anyOf(patterns: string): RegExp {
  return new RegExp(`^(${patterns.trim().replace(/\s+/g, "|")})$`);
}

export function only(properties: Properties, keep: (key: string) => boolean): Properties {
  return Object.fromEntries(Object.entries(properties).filter(([key]) => keep(key)));
}

export function isObject(value: unknown): value is Properties {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function asNumber(given: unknown): number | undefined {
  const value = typeof given === "string" && given.trim() !== "" ? Number(given) : given;
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}
