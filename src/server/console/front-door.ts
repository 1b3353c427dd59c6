import { isRestInstance, MAIN_SERVER } from "../../database/config/app-server.ts";
import { defaultPage } from "../apps/serve.ts";
import type { Call } from "../call.ts";

/**
 * Whether no application wants this visit to `/`. It is asked before the credentials are, so that a
 * browser shows the console's form and not a password box. So the modules database is read as the folder's owner.
 */
export async function leadsToConsole({ path, request, site, session, shared }: Call): Promise<boolean> {
  const { name, modules, properties } = site;
  if (request.method !== "GET" || name !== MAIN_SERVER) return false;
  if (properties["url-rewriter"] && !isRestInstance(properties)) return false;
  const page = await defaultPage(modules, path, async (input, settings) => {
    const module = { operation: "firstPage", input, modules };
    const statement = { module, variables: [], output: "none", statement: 0 } as const;
    const { value } = await shared.traffic.admit(() => session.submit("statement", statement, settings));
    return value as string | undefined;
  });
  return page === undefined;
}
