import packageJson from "../../../package.json" with { type: "json" };
import type { Route } from "../route.ts";
import { type Api, COUNT, type JsonSchema, object, STRING } from "./schema.ts";

const PREFIX = "/coppice/v1/";

const ERROR = object({
  errorResponse: object(
    { statusCode: COUNT, status: STRING, messageCode: STRING, message: STRING },
    {
      messageDetail: {},
      location: { type: "object" },
      sourceLine: STRING,
      frames: { type: "array", items: { type: "object" } },
    },
  ),
});

/** The description of our own endpoints among these. */
export function openApi(routes: readonly Route[]): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes.filter(({ path }) => path.startsWith(PREFIX))) {
    const path = route.path.replace(/:(\w+)/g, "{$1}").replace("*", "{rest}");
    (paths[path] ??= {})[route.method.toLowerCase()] = operationOf(route, path);
  }
  return {
    openapi: "3.1.0",
    info: { title: packageJson.name, version: packageJson.version, license: { name: packageJson.license } },
    security: [{ digest: [] }, { basic: [] }],
    paths,
    components: {
      schemas: { Error: ERROR },
      securitySchemes: {
        digest: { type: "http", scheme: "digest" },
        basic: { type: "http", scheme: "basic" },
      },
    },
  };
}

function operationOf({ method, doc, privilege, parameters = [], api }: Route, path: string): object {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: STRING,
  }));
  const inQuery = parameters.map((name) => ({
    name,
    in: "query",
    schema: api?.parameters?.[name] ?? STRING,
  }));
  const error = contentOf({ "application/json": { $ref: "#/components/schemas/Error" } });
  return {
    operationId:
      method.toLowerCase() +
      path.slice(PREFIX.length - 1).replace(/\W+(\w)?/g, (_, first = "") => String(first).toUpperCase()),
    description: doc,
    "x-privilege": privilege,
    ...(privilege === "public" && { security: [] }),
    parameters: [...inPath, ...inQuery],
    requestBody: api?.body && { required: true, content: contentOf({ "application/json": api.body }) },
    responses: {
      [api ? "200" : "2XX"]: { description: "Success", content: api && contentOf(api.replies) },
      default: { description: "An error", content: error },
    },
  };
}

function contentOf(schemas: Api["replies"]): Record<string, { schema: JsonSchema }> {
  return Object.fromEntries(Object.entries(schemas).map(([type, schema]) => [type, { schema }]));
}
