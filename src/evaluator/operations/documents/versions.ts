import { createHash } from "node:crypto";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { nodeBytes } from "../../../formats/serialize/node.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { VersionCheck } from "./settings.ts";

const ABSENT = "0";

/** A hash of the content and metadata, so merges and restores keep it. A JavaScript number can hold it. */
export function versionOf(stored: StoredDocument): string {
  const hash = createHash("sha256").update(JSON.stringify(stored.metadata)).update(nodeBytes(stored.node()));
  return String((hash.digest().readBigUInt64BE() >> 12n) + 1n);
}

export function checkVersion(
  uri: string,
  old: StoredDocument | undefined,
  { versioning, version, mustBeNew }: VersionCheck,
): void {
  if (mustBeNew && old)
    throw new CoppiceError("RESTAPI-CONTENTWRONGVERSION", `${JSON.stringify(uri)} exists already`);
  if (versioning === "none") return;
  if (version === undefined) {
    if (versioning === "optional" || !old) return;
    throw new CoppiceError("RESTAPI-CONTENTNOVERSION", `To change ${JSON.stringify(uri)}, give its version`);
  }
  const current = old ? versionOf(old) : ABSENT;
  if (version === current) return;
  const state = old ? `has the version ${current}` : "does not exist";
  throw new CoppiceError(
    "RESTAPI-CONTENTWRONGVERSION",
    `Expected the version ${version}, but ${JSON.stringify(uri)} ${state}`,
  );
}
