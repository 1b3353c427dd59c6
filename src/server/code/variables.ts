import { type InputValue, toPortableVariables } from "../../host/values.ts";
import { addToGroup } from "../../model/grouping.ts";
import type { PortableSequence, PortableVariables } from "../../model/portable.ts";
import { isScriptPath } from "../../xquery/runnable.ts";
import { HttpError } from "../errors.ts";

/** The variables of a form: a JSON object in `vars`, and XCC's numbered fields. */
export function variablesIn(form: URLSearchParams): PortableVariables {
  const isScript = form.has("javascript") || isScriptPath(form.get("module") ?? "");
  return [...fromJson(form.get("vars"), isScript), ...fromFields(form)];
}

function fromJson(text: string | null, isScript: boolean): PortableVariables {
  if (text === null) return [];
  const variables = toPortableVariables(parseObject(text), true);
  if (isScript) return variables;
  // XQuery then casts a string to the type that its variable declares.
  return variables.map(([name, [value]]) => [
    name,
    value === undefined
      ? []
      : [typeof value === "string" ? { type: "xs:untypedAtomic", text: value } : value],
  ]);
}

function parseObject(text: string): Record<string, InputValue> {
  let cause = "it is another kind of value";
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === "object" && value !== null && !Array.isArray(value))
      return value as Record<string, InputValue>;
  } catch (error) {
    cause = (error as Error).message;
  }
  throw new HttpError(400, "REST-INVALIDPARAM", `vars must be a JSON object: ${cause}`);
}

/** The values of one name make a sequence. */
function fromFields(form: URLSearchParams): PortableVariables {
  if (!form.has("evl0")) return [];
  const fields = new Map(form);
  const variables = new Map<string, PortableSequence[number][]>();
  for (let index = 0; fields.has(`evl${index}`); index++) {
    const [namespace, local, type, text] = ["n", "l", "t", "v"].map(
      (part) => fields.get(`ev${part}${index}`) ?? "",
    );
    const value = { type: "lexical", as: type || "xs:untypedAtomic", text } as const;
    const name = namespace ? `{${namespace}}${local}` : local;
    addToGroup(variables, name, value);
  }
  return [...variables];
}
