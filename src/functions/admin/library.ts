import { CORE } from "./core.ts";
import { listFunctions } from "./lists.ts";
import { resourceFunctions } from "./resources.ts";
import { scheduleFunctions } from "./schedules.ts";
import { settingFunctions } from "./settings.ts";

/** The text of /MarkLogic/admin.xqy. */
export function adminLibrary(): string {
  return [CORE, resourceFunctions(), settingFunctions(), listFunctions(), scheduleFunctions()].join("\n");
}
