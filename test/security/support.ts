import { partsOf, type TestServer } from "../support/server.ts";

export const SEC =
  'import module namespace sec = "http://marklogic.com/xdmp/security" at "/MarkLogic/security.xqy";';

/** A role with built-in execute privileges. */
export function role(name: string, privileges: string, more: object = {}): object {
  const privilege = privileges
    .split(" ")
    .filter(Boolean)
    .map((each) => ({ "privilege-name": each }));
  return { "role-name": name, privilege, ...more };
}

/** The items of a query joined by spaces, or the code of its error. Code that starts with `//` is JavaScript. */
export async function outcome(
  server: TestServer,
  user: string,
  code: string,
  parameters = "",
): Promise<string> {
  const form = { [code.startsWith("//") ? "javascript" : "xquery"]: code };
  const response = await server.fetch(`/v1/eval${parameters}`, {
    user,
    form,
    headers: { "X-Error-Accept": "application/json" },
  });
  if (response.ok) return (await partsOf(response)).map(({ text }) => text).join(" ");
  const { errorResponse } = (await response.json()) as { errorResponse: { messageCode: string } };
  return errorResponse.messageCode;
}
