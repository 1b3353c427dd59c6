import { parseDocument } from "../formats/parse.ts";
import {
  parametersFromElement,
  parseParameter,
  type SerializationParameters,
} from "../formats/serialize/parameters.ts";
import { CoppiceError } from "../model/errors.ts";
import { OUTPUT_NAMESPACE } from "../model/namespaces.ts";
import { nameId } from "../model/nodes/names.ts";
import type { Services, StaticContext } from "./context.ts";

const PARAMETER_DOCUMENT = "parameter-document";

/** What a prolog's `output:` options say, if it has any. Each of them overrides the parameter document. */
export function outputParameters(
  { options, namespaces, moduleUri }: StaticContext,
  readModule: Services["readModule"],
): SerializationParameters | undefined {
  let parameters: SerializationParameters | undefined;
  for (const { name, value } of options) {
    if (name.namespace !== OUTPUT_NAMESPACE) continue;
    parameters =
      name.local === PARAMETER_DOCUMENT
        ? { ...parametersIn(value, readModule(value.trim(), moduleUri)?.text), ...parameters }
        : { ...parameters, ...parseParameter(name.local, value, (prefix) => namespaces.get(prefix)) };
  }
  return parameters;
}

function parametersIn(uri: string, text: string | undefined): SerializationParameters {
  if (text === undefined) throw new CoppiceError("XQST0119", `There is no parameter document at ${uri}`);
  const name = nameId(OUTPUT_NAMESPACE, "serialization-parameters");
  const element = parseDocument(text, "xml", { uri })
    .children()
    .find((child) => child.name === name);
  if (element) return parametersFromElement(element);
  throw new CoppiceError(
    "XQST0119",
    `The parameter document ${uri} has no element output:serialization-parameters`,
  );
}
