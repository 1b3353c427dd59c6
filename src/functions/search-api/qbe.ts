// A query by example as a structured query and options.
import { CoppiceError } from "../../model/errors.ts";
import type { Example } from "./example.ts";
import { leaf, Tag, unsupported } from "./tag.ts";

const SENSITIVITIES = ["case", "diacritic", "punctuation", "whitespace"];
const FLAGS = new Set(
  [
    ..."exact stemmed wildcarded lang score-weight datatype distance ordered constraint filtered".split(" "),
    ...SENSITIVITIES.map((aspect) => `${aspect}-sensitive`),
  ].map((flag) => `$${flag}`),
);
const COMPARISONS = /^\$(?:eq|ne|lt|le|gt|ge)$/;

/** Where a criterion stands: under which name, and with which flags. */
interface Place {
  readonly isJson: boolean;
  readonly owner?: Example;
  readonly flags: ReadonlyMap<string, string>;
}

interface TranslatedExample {
  readonly query: Tag;
  readonly options: Tag;
}

/** `qbe` holds $query, and perhaps $response and $format. The format is by default that of the query itself. */
export function translateExample(qbe: Example, isJson: boolean): TranslatedExample {
  const part = (name: string): Example | undefined => qbe.children.find((child) => child.name === name);
  const other = qbe.children.find(
    ({ name }) => !/^\$(?:query|response|format|validate|filtered)$/.test(name),
  );
  if (other) throw unsupported(`${other.name} in a query by example`);
  const format = part("$format")?.value?.text.trim() ?? (isJson ? "json" : "xml");
  if (format !== "json" && format !== "xml")
    throw wrong("FORMAT", `The format is json or xml, not ${format}`);
  const query = part("$query");
  if (!query) throw wrong("QUERY", "A query by example needs a query");
  const place = { isJson: format === "json", flags: new Map() };
  return {
    query: new Tag("query", criteriaIn(query, place)),
    options: new Tag(
      "options",
      part("$response")?.children.map((setting) => responseOption(setting, place)),
    ),
  };
}

function wrong(code: string, message: string): CoppiceError {
  return new CoppiceError(`QBE-${code}`, message);
}

const allOf = (queries: Tag[]): Tag => (queries.length === 1 ? queries[0] : new Tag("and-query", queries));

function within(example: Example, place: Place): Place {
  const flags = example.children.filter(({ name }) => FLAGS.has(name));
  const entries = flags.map(({ name, value }) => [name.slice(1), value?.text.trim() ?? ""] as const);
  return { ...place, flags: new Map([...place.flags, ...entries]) };
}

/** Under a name, the criteria on other names must hold inside one node of that name. */
function criteriaIn(example: Example, outer: Place, areJoint = true): Tag[] {
  const place = within(example, outer);
  const { owner } = place;
  const criteria = example.children.filter(({ name }) => !FLAGS.has(name));
  const isInner = (child: Example): boolean => owner !== undefined && !child.isAttribute && !isOnOwner(child);
  const own = criteria.filter((child) => !isInner(child)).map((child) => criterion(child, place));
  const inner = criteria.filter(isInner).map((child) => criterion(child, { ...place, owner: undefined }));
  if (inner.length === 0) return own;
  const contained = (query: Tag): Tag => new Tag("container-query", [...namesOf(place), query]);
  return [...own, ...(areJoint ? [allOf(inner)] : inner).map(contained)];
}

/** Whether it says something of the value of the node that it stands in. */
function isOnOwner({ name, children }: Example): boolean {
  if (!/^\$(?:and|or|not|near)$/.test(name)) return name.startsWith("$");
  return children.some((child) => !FLAGS.has(child.name) && isOnOwner(child));
}

function criterion(example: Example, outer: Place): Tag {
  const { name } = example;
  const place = within(example, outer);
  const flag = (key: string): Tag | undefined => leaf(key, place.flags.get(key));
  if (!name.startsWith("$")) return named(example, place);
  if (name === "$and") return allOf(criteriaIn(example, outer));
  if (name === "$or") return new Tag("or-query", criteriaIn(example, outer, false));
  if (name === "$not") return new Tag("not-query", [allOf(criteriaIn(example, outer))]);
  if (name === "$near")
    return new Tag("near-query", [...criteriaIn(example, outer, false), flag("distance"), flag("ordered")]);
  if (name === "$exists") return new Tag("container-query", [...namesOf(place), new Tag("and-query")]);
  if (name === "$word" || name === "$value" || COMPARISONS.test(name)) return comparison(example, place);
  throw wrong("OPERATOR", `There is no operator ${name}`);
}

function named(example: Example, outer: Place): Tag {
  const owner =
    example.isAttribute && outer.owner ? { ...outer.owner, children: [example], isAttribute: true } : example;
  const place = { ...outer, owner };
  const own = example.value ? [comparison({ ...example, name: "$value", children: [] }, place)] : [];
  const criteria = [...own, ...criteriaIn(example, place)];
  return criteria.length > 0 ? allOf(criteria) : criterion({ ...example, name: "$exists" }, place);
}

function namesOf({ owner, isJson }: Place): Tag[] {
  if (!owner) throw wrong("NAME", "Only a word can be asked for outside an element or a property");
  const xmlName = (tag: string, { name, namespace }: Example): Tag =>
    new Tag(tag, [], { ns: namespace, name });
  if (isJson) return [new Tag("json-property", [owner.name])];
  return [xmlName("element", owner), ...(owner.isAttribute ? [xmlName("attribute", owner.children[0])] : [])];
}

function comparison(example: Example, place: Place): Tag {
  const operator = example.name.slice(1);
  const inside = example.children.filter(({ name }) => !FLAGS.has(name));
  if (inside.some(({ name }) => name !== example.name)) {
    const kind = COMPARISONS.test(example.name) ? "range" : operator;
    throw wrong(`${kind.toUpperCase()}OPERATOR`, `Substructure not allowed inside ${kind} operator`);
  }
  const values = [example, ...inside].flatMap(({ value }) => value ?? []);
  const { flags, owner } = place;
  const constraint = leaf("constraint-name", flags.get("constraint"));
  const kind = constraint ? "-constraint-query" : "-query";
  const target = (): Tag[] => (constraint ? [constraint] : namesOf(place));
  const weight = leaf("weight", flags.get("score-weight"));
  if (COMPARISONS.test(example.name)) {
    const parts = [
      ...values.map(({ text }) => leaf("value", text)),
      leaf("range-operator", operator.toUpperCase()),
    ];
    const type = flags.get("datatype");
    return new Tag(`range${kind}`, [...target(), ...parts, weight], {
      type: type && !constraint ? type : undefined,
    });
  }
  const parts = [
    ...values.map(({ text }) => leaf("text", text)),
    weight,
    ...(constraint ? [] : termOptions(flags)),
  ];
  if (operator === "word" && !owner && !constraint) return new Tag("term-query", parts);
  const isTyped = operator === "value" && place.isJson && !constraint;
  return new Tag(operator + kind, [...target(), ...parts], {
    type: isTyped ? values.at(0)?.type : undefined,
  });
}

/** Text must match exactly, unless a flag says otherwise. */
function termOptions(flags: Place["flags"]): Tag[] {
  const isExact = flags.get("exact") !== "false";
  const choose = (flag: string, yes: string, no: string, exact: string): string[] =>
    flags.has(flag) ? [flags.get(flag) === "true" ? yes : no] : isExact ? [exact] : [];
  return [
    ...SENSITIVITIES.flatMap((aspect) =>
      choose(`${aspect}-sensitive`, `${aspect}-sensitive`, `${aspect}-insensitive`, `${aspect}-sensitive`),
    ),
    ...["stemmed", "wildcarded"].flatMap((flag) => choose(flag, flag, `un${flag}`, `un${flag}`)),
    ...(flags.has("lang") ? [`lang=${flags.get("lang")}`] : []),
  ].map((option) => new Tag("term-option", [option]));
}

function responseOption({ name, children }: Example, place: Place): Tag {
  const names = children.filter((child) => !child.name.startsWith("$"));
  if (name === "$snippet") {
    const preferred = new Tag(
      "preferred-matches",
      names.flatMap((owner) => namesOf({ ...place, owner })),
    );
    const isNone = children.some((child) => child.name === "$none");
    return new Tag("transform-results", [preferred], { apply: isNone ? "empty-snippet" : "snippet" });
  }
  if (name !== "$extract") throw unsupported(`${name} in the response of a query by example`);
  return new Tag(
    "extract-metadata",
    names.map((each) =>
      place.isJson
        ? leaf("json-property", each.name)
        : new Tag("qname", [], { "elem-ns": each.namespace, "elem-name": each.name }),
    ),
  );
}
