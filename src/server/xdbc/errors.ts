import { multipartEnd, partHead, type Framing } from "../../formats/multipart.ts";
import { serializeNode } from "../../formats/serialize/node.ts";
import { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError } from "../../pool/error-report.ts";
import { errorElementIn } from "../../xquery/runtime/error-element.ts";
import type { Call } from "../call.ts";
import { describe, errorReply } from "../errors.ts";
import { type Reply, xml } from "../route.ts";

/** XCC answers a 401 with credentials and repeats after a 503. It reads the cause only of a 500. */
export function xdbcErrorReply(call: Call, error: CoppiceError): Reply {
  // XCC reads no response before it has sent all of its request.
  call.request.resume();
  const { status } = describe(error);
  return status === 401 || status === 503 ? errorReply(error, "xml") : xml(errorXml(call, error), 500);
}

/** Ends a result that has begun. */
export function errorPart(call: Call, thrown: unknown, framing: Framing): Reply {
  const head = partHead(framing, { "Content-Type": "text/xml", "X-Error": "true" });
  return { body: head + errorXml(call, asCoppiceError(thrown)) + multipartEnd(framing) };
}

function errorXml(call: Call, error: CoppiceError): string {
  const shown =
    error.code === "COPPICE-INTERNAL" ? new CoppiceError(error.code, describe(error).message) : error;
  return serializeNode(errorElementIn(shown, call.site.modules));
}
