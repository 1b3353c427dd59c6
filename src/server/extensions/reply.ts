import { serializeNode } from "../../formats/serialize/node.ts";
import { REST_NAMESPACE } from "../../model/namespaces.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import type { Call } from "../call.ts";
import { json, type Reply, xml } from "../route.ts";

/** Answers with the value as JSON, or with its one property as XML, in which an array repeats its element. */
export function restReply(call: Call, value: object): Reply {
  if (call.format === "json") return json(value);
  return xml(serializeNode(elementOf(outlinesOf(value)[0], REST_NAMESPACE, "rapi")));
}

function outlinesOf(object: object): Outline[] {
  return Object.entries(object).flatMap(([name, value]: [string, unknown]) =>
    [value ?? []]
      .flat()
      .map((each): Outline => [name, typeof each === "object" ? outlinesOf(each) : String(each as string)]),
  );
}
