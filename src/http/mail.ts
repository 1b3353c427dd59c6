import { CoppiceError } from "../model/errors.ts";

export interface Mailbox {
  readonly name: string;
  readonly address: string;
}

export interface Mail {
  /** A host, with a port unless that is 25. */
  readonly relay: string;
  readonly seconds: number;
  readonly from: Mailbox;
  readonly to: Mailbox[];
  readonly cc: Mailbox[];
  readonly bcc: Mailbox[];
  readonly replyTo: Mailbox[];
  readonly subject: string;
  readonly headers: Record<string, string>;
  readonly contentType: string;
  readonly content: string;
}

export async function sendMail({ relay, seconds, contentType, content, ...message }: Mail): Promise<void> {
  const { createTransport } = await import("nodemailer");
  const [, host = relay, port = "25"] = /^([^:]+):(\d+)$/.exec(relay) ?? [];
  const timeout = seconds * 1000;
  const transport = createTransport({
    host,
    port: Number(port),
    connectionTimeout: timeout,
    greetingTimeout: timeout,
    socketTimeout: timeout,
  });
  const { rejected } = await transport
    .sendMail({ ...message, alternatives: [{ contentType, content }] })
    .catch((error: unknown) => {
      throw new CoppiceError(
        "XDMP-SMTP",
        `The relay ${relay} did not take the message: ${(error as Error).message}`,
      );
    });
  if (rejected.length > 0)
    throw new CoppiceError(
      "XDMP-SMTP",
      `The relay ${relay} took the message, but not for ${JSON.stringify(rejected)}`,
    );
}
