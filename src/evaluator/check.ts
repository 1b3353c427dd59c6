import { checkDatabase } from "../database/check.ts";
import type { Outcome } from "../host/requests.ts";
import type { RequestContext } from "./context.ts";

export function handle(_input: undefined, context: RequestContext): Outcome<"check"> {
  return { result: checkDatabase(context.snapshot()) };
}
