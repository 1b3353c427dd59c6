import { crc32 } from "node:zlib";
import type { Mimetype } from "../../../formats/mimetypes.ts";
import { nodeBytes } from "../../../formats/serialize/node.ts";
import { isCurrentEtag, staticHeaders } from "../../../http/static.ts";
import { ERROR_NAMESPACE } from "../../../model/namespaces.ts";
import { JsonArray, JsonObject } from "../../../model/marklogic-values.ts";
import type { PortableVariables } from "../../../model/portable.ts";
import { type ErrorReport, fromReport } from "../../../pool/error-report.ts";
import type { Modules } from "../../../xquery/runnable.ts";
import { errorElement } from "../../../xquery/runtime/error-element.ts";
import { Evaluation } from "../../evaluation.ts";
import { ModuleResolver } from "../../modules/resolver.ts";
import { toPortableVariables } from "../../portable/portable.ts";
import { writePieces } from "../documents/content.ts";
import type { Operation } from "../operation.ts";

interface StaticRequest {
  readonly uri: string;
  readonly type: Mimetype;
  /** The request's If-None-Match. */
  readonly known: string | undefined;
}

/** False if there is no such document for the user to read. */
export const staticDocument: Operation<StaticRequest, boolean> = {
  updates: false,
  run({ uri, type, known }, { context, response }) {
    const document = context.documents.doc(uri);
    if (!document) return false;
    const bytes = nodeBytes(document);
    const etag = `"${bytes.length.toString(36)}-${crc32(bytes).toString(36)}"`;
    response.status = isCurrentEtag(known, etag) ? 304 : 200;
    response.headers.push(...staticHeaders(type, etag));
    if (response.status === 200) writePieces(response, [bytes]);
    return true;
  },
};

/** The first that the user may execute or read. It runs in the modules database. */
export const firstPage: Operation<{ modules: Modules; paths: string[] }, string | undefined> = {
  updates: false,
  run({ modules, paths }, { context }) {
    const resolver = new ModuleResolver(modules, Evaluation.latest.caller);
    const root = modules.root.replace(/\/$/, "");
    return paths.find((path) => resolver.find(path, undefined) ?? context.documents.doc(root + path));
  },
};

/** What an error handler is given: `$error:errors` in XQuery, and `error` in JavaScript. A 404 has neither. */
export const errorVariables: Operation<ErrorReport | undefined, PortableVariables> = {
  updates: false,
  run(report, { context }) {
    const elements = report ? [errorElement(fromReport(report), context)] : [];
    const objects = report ? [errorObject(report)] : [];
    return toPortableVariables(
      new Map<string, typeof elements | typeof objects>([
        [`{${ERROR_NAMESPACE}}errors`, elements],
        ["error", objects],
      ]),
    );
  },
};

function errorObject({ markLogicCode, message, data = [] }: ErrorReport): JsonObject {
  return JsonObject.of({ name: markLogicCode, code: markLogicCode, message, data: JsonArray.of(data) });
}
