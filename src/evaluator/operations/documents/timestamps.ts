import { host } from "../../host-calls.ts";
import type { OperationContext } from "../operation.ts";

/** How long a client can go on reading at a timestamp, after the last response that gave it. */
const KEPT_MILLISECONDS = 10_000;
const RENEWAL_MILLISECONDS = 2000;

/** A kept snapshot keeps the later ones too, so the host is seldom asked. */
let kept = { position: Infinity, at: -Infinity };

/** Tells the client which snapshot it is reading, so that it can ask for that again. */
export function setTimestamp({ response, transaction }: OperationContext): void {
  const { position } = transaction.snapshot;
  const now = performance.now();
  if (position < kept.position || now - kept.at > RENEWAL_MILLISECONDS) {
    host.keepSnapshot({ position, milliseconds: KEPT_MILLISECONDS + RENEWAL_MILLISECONDS });
    kept = { position, at: now };
  }
  response.setHeader("ML-Effective-Timestamp", String(position));
}
