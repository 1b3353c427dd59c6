import type { Pairs } from "../../evaluator/operations/documents/settings.ts";
import type { ListedExtension } from "../../evaluator/operations/extensions/install.ts";
import {
  directoryOfKind,
  type ExtensionKind,
  type ExtensionName,
  SOURCE_KINDS,
  type SourceKind,
  uriIn,
} from "../../evaluator/operations/extensions/library.ts";
import { mediaTypeOf } from "../../formats/media-types.ts";
import type { Call } from "../call.ts";
import { withBody } from "../documents/spool.ts";
import { HttpError } from "../errors.ts";
import type { Route } from "../route.ts";
import { libraryOf } from "./library.ts";
import { restReply } from "./reply.ts";

const METHODS = ["get", "put", "post", "delete"];
const DESCRIBING = ["title", "description", "provider", "version"];
const DECLARING = { resource: ["method", ...METHODS.map((method) => `${method}:`)], transform: ["trans:"] };

export const installRoutes: readonly Route[] = (["resource", "transform"] as const).flatMap(
  (kind): Route[] => {
    const row = {
      path: `/v1/config/${kind}s/:name`,
      privilege: "rest-admin",
      parameters: ["format", "database"],
    };
    return [
      {
        method: "GET",
        path: `/v1/config/${kind}s`,
        privilege: "rest-reader",
        parameters: [...row.parameters, "refresh"],
        doc: `Lists the installed ${kind}s.`,
        async handle(call) {
          const library = libraryOf(call);
          const listed = await call.operate("listExtensions", { library, kind }, library);
          return restReply(call, { [`${kind}s`]: { [kind]: listed.map((each) => entryOf(kind, each)) } });
        },
      },
      {
        ...row,
        method: "GET",
        doc: `Reads the source of a ${kind}.`,
        handle: (call) =>
          call.operate("readExtension", extensionOf(call, kind), libraryOf(call)).then(() => ({})),
      },
      {
        ...row,
        method: "PUT",
        parameters: [...row.parameters, ...DESCRIBING, ...DECLARING[kind]],
        doc: `Installs a ${kind} from its source.`,
        async handle(call) {
          const input = {
            ...extensionOf(call, kind),
            source: sourceKindOf(call, kind),
            description: [...call.query],
          };
          await withBody(call, (body) => call.operate("installExtension", { ...input, body }, input.library));
          return {};
        },
      },
      {
        ...row,
        method: "DELETE",
        doc: `Removes a ${kind}.`,
        async handle(call) {
          const { library, name } = extensionOf(call, kind);
          await call.operate("removeAssets", uriIn(library, `${directoryOfKind(kind)}${name}/`), library);
          return {};
        },
      },
    ];
  },
);

function extensionOf(call: Call, kind: ExtensionKind): ExtensionName {
  const { name = "" } = call.segments;
  if (/^(?!\.+$)[^\s/]+$/.test(name)) return { library: libraryOf(call), kind, name };
  throw new HttpError(400, "REST-INVALIDPARAM", `${JSON.stringify(name)} cannot be the name of a ${kind}`);
}

function sourceKindOf(call: Call, kind: ExtensionKind): SourceKind {
  const allowed = SOURCE_KINDS.filter(({ format }) => kind === "transform" || format !== "xslt");
  const type = mediaTypeOf(call.header("content-type") ?? "");
  const source =
    allowed.find(({ types }) => types.some((each) => each === type)) ??
    allowed.find(({ format }) => format === call.parameter("format"));
  if (source) return source;
  const known = allowed.map(({ types }) => types[0]).join(", ");
  throw new HttpError(415, "REST-INVALIDMIMETYPE", `The Content-Type of a ${kind} is one of: ${known}`);
}

function entryOf(kind: ExtensionKind, { name, format, description }: ListedExtension): object {
  const {
    title,
    description: text,
    provider,
    version,
  } = Object.fromEntries(description) as Record<string, string | undefined>;
  const methods = description.flatMap(([key, method]) =>
    key === "method" ? [{ "method-name": method, parameter: declared(description, `${method}:`) }] : [],
  );
  return {
    name,
    "source-format": format,
    title,
    version,
    "provider-name": provider,
    description: text,
    ...(kind === "resource"
      ? { methods: { method: methods } }
      : { "transform-parameters": { parameter: declared(description, "trans:") } }),
    [`${kind}-source`]: `/v1/${kind === "resource" ? "" : "config/"}${kind}s/${encodeURIComponent(name)}`,
  };
}

function declared(description: Pairs, prefix: string): object[] {
  return description.flatMap(([key, type]) =>
    key.startsWith(prefix) ? [{ "parameter-name": key.slice(prefix.length), "parameter-type": type }] : [],
  );
}
