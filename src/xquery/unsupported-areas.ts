// The parts of MarkLogic that coppice does not have.
import type { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { MARKLOGIC_PREFIXES } from "../model/namespaces.ts";

interface Area {
  readonly name: string;
  /** All functions with these predeclared prefixes are its own. */
  readonly prefixes: readonly string[];
  /** So are these, of other prefixes. */
  readonly functions: readonly string[];
  readonly libraries?: RegExp;
}

const AREAS: readonly Area[] = [
  { name: "the debugger", prefixes: ["dbg"], functions: [] },
  { name: "profiling by function calls", prefixes: ["prof"], functions: [] },
  {
    name: "semantics",
    prefixes: ["sem", "rdf"],
    functions: ["cts:triples", "cts:triple-range-query", "cts:triple-value-statistics"],
    libraries: /^\/?MarkLogic\/semantics\b/,
  },
  { name: "Optic", prefixes: [], functions: [], libraries: /^\/?MarkLogic\/optic\b/ },
  {
    name: "TDE and its SQL views",
    prefixes: ["tde", "sql"],
    functions: ["xdmp:sql", "xdmp:sql-plan", "cts:column-range-query"],
    libraries: /^\/?MarkLogic\/(tde|views)\b/,
  },
  {
    name: "temporal documents",
    prefixes: ["temporal"],
    functions: [
      "cts:period",
      "cts:period-compare",
      "cts:period-compare-query",
      "cts:period-range-query",
      "cts:lsqt-query",
    ],
    libraries: /^\/?MarkLogic\/temporal\b/,
  },
];

export const UNSUPPORTED_PREFIXES = AREAS.flatMap(({ prefixes }) => prefixes);
export const UNSUPPORTED_FUNCTIONS = AREAS.flatMap(({ functions }) => functions);

/** `label` is a function's name with its predeclared prefix, such as sem:iri. */
export function unsupportedArea(label: string): string | undefined {
  const [prefix] = label.split(":");
  return AREAS.find(({ prefixes, functions }) => prefixes.includes(prefix) || functions.includes(label))
    ?.name;
}

export function unsupportedError(code: string, subject: string, area: string): CoppiceError {
  return new CoppiceError(
    code,
    `${subject} belongs to ${area}, an area of MarkLogic that is not part of coppice`,
  );
}

export function areaOfName(name: QName): string | undefined {
  const prefix = [...MARKLOGIC_PREFIXES].find(([, namespace]) => namespace === name.namespace)?.[0];
  return prefix && unsupportedArea(`${prefix}:${name.local}`);
}

export function refuseUnsupportedLibrary(path: string): void {
  const area = AREAS.find(({ libraries }) => libraries?.test(path));
  if (area) throw unsupportedError("XDMP-MODNOTFOUND", `The library ${path}`, area.name);
}
