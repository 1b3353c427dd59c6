import { CoppiceError } from "../model/errors.ts";

const MEGABYTE = 2 ** 20;
/** As it is in memory. Its block must be one piece for LZ4. */
const MAX_DOCUMENT_MEGABYTES = 2000;
/** As it is stored. A commit is one message to the host, which holds it a few times over. */
const MAX_COMMIT_MEGABYTES = 1024;

export function checkStoredSize(uri: string, bytes: number): void {
  if (bytes <= MAX_DOCUMENT_MEGABYTES * MEGABYTE) return;
  throw new CoppiceError(
    "XDMP-FRAGTOOLARGE",
    `${JSON.stringify(uri)} is too large: a document can take ${MAX_DOCUMENT_MEGABYTES} MB, counting its text and 16 bytes for each node`,
  );
}

export function checkCommitSize(bytes: number): void {
  if (bytes <= MAX_COMMIT_MEGABYTES * MEGABYTE) return;
  throw new CoppiceError(
    "COPPICE-TXNTOOLARGE",
    `A transaction can store ${MAX_COMMIT_MEGABYTES} MB, compressed and with its indexes. Divide the work, as among tasks`,
  );
}
