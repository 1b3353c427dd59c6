import {
  parametersFromElement,
  parseParameter,
  type SerializationParameters,
} from "../../../src/formats/serialize/parameters.ts";
import { serialize } from "../../../src/formats/serialize/serialize.ts";
import { CoppiceError } from "../../../src/model/errors.ts";
import { ELEMENT } from "../../../src/model/nodes/kinds.ts";
import type { Environment, Evaluation } from "./evaluate.ts";

const OUTPUT = "{http://www.w3.org/2010/xslt-xquery-serialization}";

/** Serializes a result with the parameters that its query's prolog declares. */
export function serializeAsDeclared({ items, statement }: Evaluation, environment: Environment): string {
  const { namespaces, baseUri } = statement.staticContext;
  let parameters: SerializationParameters = {};
  for (const [option, value] of statement.options) {
    if (!option.startsWith(OUTPUT)) continue;
    const name = option.slice(OUTPUT.length);
    if (name === "parameter-document") {
      const document = environment.context.documents.doc(new URL(value, baseUri).href);
      const element = document?.children().find((child) => child.kind === ELEMENT);
      if (!element) throw new CoppiceError("XQST0119", `There is no parameter document at ${value}`);
      parameters = { ...parametersFromElement(element), ...parameters };
    } else {
      parameters = { ...parameters, ...parseParameter(name, value, (prefix) => namespaces.get(prefix)) };
    }
  }
  return serialize(items, parameters);
}
