import { isCallable, type Item } from "../../model/item.ts";
import { isContainer } from "../../model/marklogic-markup.ts";
import { serializeNode } from "./node.ts";
import { serialize } from "./serialize.ts";

/** Any item as people read it in results and logs: strings bare, nodes as markup, MarkLogic's maps as JSON. */
export function itemText(item: Item): string {
  if (typeof item !== "object") return String(item);
  if (item.family === "node") return serializeNode(item);
  if (isContainer(item)) return serialize([item], { method: "json" });
  return isCallable(item) ? serialize([item], { method: "adaptive" }) : String(item);
}
