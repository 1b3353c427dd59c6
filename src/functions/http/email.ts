import { serializeNode } from "../../formats/serialize/node.ts";
import type { Mail, Mailbox } from "../../http/mail.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { membersOf, MutableMap } from "../../model/marklogic-values.ts";
import { childElements } from "../../model/nodes/children.ts";
import { builtin } from "../../xquery/builtin.ts";
import { configurationOf } from "../database-access.ts";
import { checkedHeader, fieldsOf, partsOf } from "./headers.ts";

const DEFAULT_SECONDS = 60;
/** Any other field is a header. */
const OWN_FIELDS = ["from", "to", "cc", "bcc", "reply-to", "subject", "content", "content-type"];

export const emailFunctions = [
  builtin({
    signature: "xdmp:email($message as item()) as empty-sequence()",
    privilege: "xdmp-email",
    effects: ["side-effect"],
    doc: "Sends an em:Message, or an object with from, to, subject and content, through the group's smtp-relay.",
    run(context, message: Item) {
      const { "smtp-relay": relay, "smtp-timeout": seconds } = configurationOf(context).group ?? {};
      if (typeof relay !== "string" || relay === "")
        throw new CoppiceError(
          "XDMP-SMTP",
          "xdmp:email needs the group's smtp-relay to be set, to a host or host:port",
        );
      context.services.mail({ relay, seconds: Number(seconds) || DEFAULT_SECONDS, ...readMessage(message) });
    },
  }),
];

function readMessage(message: Item): Omit<Mail, "relay" | "seconds"> {
  const [[from], to, cc, bcc, replyTo] = OWN_FIELDS.slice(0, 5).map((name) =>
    partsOf(message, name).flatMap(mailboxesIn),
  );
  if (partsOf(message, "from").flatMap(mailboxesIn).length !== 1 || to.length + cc.length + bcc.length === 0)
    throw new CoppiceError(
      "XDMP-ARG",
      "A message needs one address in from, and at least one in to, cc or bcc",
    );
  const others = fieldsOf(message).filter(([name]) => !OWN_FIELDS.includes(name));
  const headers = Object.fromEntries(
    others.map(([name, value]) => checkedHeader(name, stringOf(value).trim())),
  );
  return { from, to, cc, bcc, replyTo, headers, subject: textIn(message, "subject"), ...contentOf(message) };
}

function mailboxesIn(holder: Item): Mailbox[] {
  return membersOf(holder).flatMap((each) => {
    const address = textIn(each, "adrs") || textIn(each, "address");
    if (address) return { name: textIn(each, "name"), address };
    return fieldsOf(each).flatMap(([name, inner]) => (name === "name" ? [] : mailboxesIn(inner)));
  });
}

function contentOf(message: Item): Pick<Mail, "content" | "contentType"> {
  const content = partsOf(message, "content").at(0) ?? "";
  if (content instanceof MutableMap)
    throw new CoppiceError(
      "XDMP-ARG",
      "xdmp:email does not support a list of parts. Give the text of xdmp:multipart-encode",
    );
  const markup = isNode(content) ? childElements(content) : [];
  const type = textIn(message, "content-type") || (markup.length > 0 ? "text/html" : "text/plain");
  return {
    contentType: checkedHeader("Content-Type", type)[1],
    content: markup.length > 0 ? markup.map(serializeNode).join("") : stringOf(content),
  };
}

function textIn(holder: Item, name: string): string {
  return partsOf(holder, name).map(stringOf).join(" ").trim();
}
