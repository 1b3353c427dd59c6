// What a module can say about its response. In a task or a command, it has no effect.
import { encodeText } from "../../formats/encode-text.ts";
import { UTF8 } from "../../formats/encoding.ts";
import type { WebState } from "../../http/exchange.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { responseHeaders } from "./headers.ts";
import { serverOf } from "./request.ts";

export const responseFunctions = [
  builtin({
    signature: "xdmp:set-response-code($code as xs:integer, $message as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Sets the status of the response, from 200 to 599, and its message.",
    run: (context, code: Integer, message: string) => {
      if (code < 200 || code > 599)
        throw new CoppiceError("XDMP-ARG", `A response's code is from 200 to 599, not ${code}`);
      change(context, { status: Number(code), reason: message.replace(/[^ -~]+/g, " ") });
    },
  }),
  builtin({
    signature: "xdmp:get-response-code() as item()*",
    effects: ["reads-mutable"],
    doc: "Returns the status of the response, and its message. In an error handler, they are those of the error.",
    run: ({ services }) => {
      const { status = 200, reason = "OK" } = services.web.exchange?.state ?? {};
      return [status, reason];
    },
  }),
  builtin({
    signature: "xdmp:set-response-content-type($type as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Sets a page's content type. By default its first item decides.",
    run: (context, type: string) => addHeader(context, "Content-Type", type),
  }),
  builtin({
    signature: "xdmp:set-response-encoding($encoding as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Sets the encoding of a page's text: UTF-8, UTF-16, ISO-8859-1 or ASCII.",
    run: (context, encoding: string) => (encodeText("", encoding), change(context, { encoding })),
  }),
  builtin({
    signature: "xdmp:get-response-encoding() as xs:string",
    effects: ["reads-mutable"],
    doc: "Returns the encoding of a page's text.",
    run: ({ services }) => services.web.exchange?.state.encoding ?? UTF8,
  }),
  builtin({
    signature: "xdmp:add-response-header($name as xs:string, $value as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "xdmp-add-response-header",
    doc: "Adds a header to the response. A line break in it is an error. The server sets Content-Length and Connection itself.",
    run: addHeader,
  }),
  builtin({
    signature: "xdmp:set-request-time-limit($seconds as xs:unsignedInt) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "set-my-time-limit",
    doc: "Gives the running statement another time limit, counted from its start, up to the server's max-time-limit.",
    run: setTimeLimit,
  }),
  builtin({
    signature: "xdmp:set-transaction-time-limit($seconds as xs:unsignedInt) as empty-sequence()",
    effects: ["side-effect"],
    privilege: "set-my-time-limit",
    doc: "Gives the running transaction another time limit, counted from its start, up to the server's max-time-limit.",
    run: setTimeLimit,
  }),
  builtin({
    signature: "xdmp:redirect-response($location as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Makes the response a redirect, with the status 302.",
    run: (context, location: string) => {
      const headers = context.services.web.exchange?.headers ?? [];
      const earlier = headers.findIndex(([name]) => name === "Location");
      if (earlier >= 0) headers.splice(earlier, 1);
      addHeader(context, "Location", location.replace(/[^!-~]+/g, encodeURIComponent));
      change(context, { status: 302, reason: "Found" });
    },
  }),
];

function change({ services }: CallContext, changes: Partial<WebState>): void {
  Object.assign(services.web.exchange?.state ?? {}, changes);
}

function addHeader(context: CallContext, name: string, value: string): void {
  const headers = responseHeaders(name, value);
  if (name.toLowerCase() === "content-type") change(context, { contentType: value });
  else context.services.web.exchange?.headers.push(...headers);
}

/** A transaction that a client keeps open is one request to the host. */
function setTimeLimit(context: CallContext, seconds: number): void {
  const most = serverOf(context)["max-time-limit"];
  if (seconds < 1 || seconds > most)
    throw new CoppiceError("XDMP-TIMELIMIT", `A time limit is from 1 to ${most} seconds, not ${seconds}`);
  context.services.setTimeLimit(seconds);
}
