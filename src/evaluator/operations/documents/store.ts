// What single and bulk writes have in common.
import type { Metadata } from "../../../database/metadata.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { setFacet } from "../../../functions/database-access.ts";
import { random64 } from "../../../functions/xdmp/random.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { applyTransform } from "../extensions/transforms.ts";
import type { OperationContext } from "../operation.ts";
import type { Entity } from "./body.ts";
import { parseContent, type ParseSettings } from "./content.ts";
import type { TransformCall, VersionCheck } from "./settings.ts";
import { checkVersion } from "./versions.ts";

interface ContentWrite extends ParseSettings, VersionCheck {
  readonly uri: string;
  readonly transform?: TransformCall;
}

export interface Written {
  /** A transform can change it. */
  readonly uri: string;
  readonly type: string;
  readonly isNew: boolean;
}

/** Undefined if the transform gives nothing to store. */
export function storeContent(
  entity: Entity,
  write: ContentWrite,
  metadataFor: (old: StoredDocument | undefined) => Metadata,
  operation: OperationContext,
): Written | undefined {
  const { transaction } = operation;
  const parsed = parseContent(entity, write, transaction.configuration);
  const content = write.transform ? applyTransform(write.transform, parsed, operation) : parsed;
  if (!content) return undefined;
  const { node, type, uri = write.uri } = content;
  const old = transaction.find(uri);
  if (!old && /[\s\p{Cc}]/u.test(uri))
    throw new CoppiceError(
      "REST-INVALIDPARAM",
      `The new URI ${JSON.stringify(uri)} has a space or a control character`,
    );
  checkVersion(uri, old, write);
  const metadata = metadataFor(old);
  transaction.insert(uri, node, metadata);
  // An insert keeps the properties that were there.
  if (old && old.metadata.properties !== metadata.properties)
    setFacet(operation.context, uri, "properties", metadata.properties);
  return { uri, type, isNew: !old };
}

export function generatedUri(extension: string, directory: string = ""): string {
  const slash = directory === "" || directory.endsWith("/") ? "" : "/";
  return `${directory}${slash}${random64()}.${extension.replace(/^\./, "")}`;
}

export function asksRepair(level: string = "none"): boolean {
  if (level === "full" || level === "none") return level === "full";
  throw new CoppiceError("REST-INVALIDPARAM", `repair is full or none, not ${JSON.stringify(level)}`);
}
