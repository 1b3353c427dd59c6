// The errors for names that mean nothing, with the likeliest reason.
import { ATOMIC_TYPES } from "../../model/atomic/types.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import { XS_NAMESPACE } from "../../model/namespaces.ts";
import { suggestion } from "../../model/suggestion.ts";
import type { Variable } from "../syntax/tree.ts";
import type { Symbols } from "./symbols.ts";

/** Above the arity of any built-in that is not variadic. */
export const ARITIES = Array.from({ length: 12 }, (_, arity) => arity);

export function unknownVariable(
  name: QName,
  locals: readonly Variable[],
  symbols: Symbols,
  location: Location,
): CoppiceError {
  const isPrivate = symbols.imported.some(({ variables }) =>
    variables.some(({ variable }) => variable.name.equals(name)),
  );
  const known = [...locals, ...symbols.variables.values()].map((variable) => `$${variable.name}`);
  const message = isPrivate
    ? `The variable $${name} is private to its module.`
    : `The variable $${name} is not declared here.${suggestion(`$${name}`, known)}`;
  return new CoppiceError("XPST0008", message, { location });
}

export function unknownFunction(
  name: QName,
  arity: number,
  symbols: Symbols,
  location: Location,
): CoppiceError {
  const readings = symbols.readingsOf(name);
  const arities = ARITIES.filter((other) => readings.some((reading) => symbols.findFunction(reading, other)));
  if (arities.length > 0) {
    const markLogicCode = arity < arities[0] ? "XDMP-TOOFEWARGS" : "XDMP-TOOMANYARGS";
    return new CoppiceError("XPST0017", `${name} takes ${describeArities(arities)}, not ${arity}.`, {
      location,
      markLogicCode,
    });
  }
  const isPrivate = symbols.imported.some(({ functions }) =>
    functions.some((other) => other.name.equals(name)),
  );
  const message = isPrivate
    ? `The function ${name} is private to its module.`
    : `There is no function ${name}.${functionSuggestion(name, readings, symbols)}`;
  return new CoppiceError("XPST0017", message, { location });
}

function describeArities(arities: readonly number[]): string {
  if (arities.at(-1) === ARITIES.at(-1)) return `at least ${arities[0]} arguments`;
  const counts =
    arities.length === 1 ? String(arities[0]) : `${arities.slice(0, -1).join(", ")} or ${arities.at(-1)}`;
  return counts === "1" ? "1 argument" : `${counts} arguments`;
}

function functionSuggestion(name: QName, readings: readonly QName[], symbols: Symbols): string {
  const declared = [...symbols.functions.values()].map((declaration) => declaration.name);
  const namesake = declared.find((other) => other.local === name.local);
  if (namesake) return ` Did you mean ${namesake}?`;
  const elsewhere = symbols.builtins.labelsOf(name.local).at(0);
  if (elsewhere) return ` Did you mean ${elsewhere}?`;
  const prefix = name.prefix === "" ? "" : `${name.prefix}:`;
  const builtins = readings
    .flatMap(({ namespace }) => symbols.builtins.localNames(namespace))
    .map((local) => prefix + local);
  const constructors = name.namespace === XS_NAMESPACE ? ATOMIC_TYPES : [];
  return suggestion(String(name), [...declared.map(String), ...builtins, ...constructors]);
}
