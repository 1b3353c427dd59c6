import { NO_METADATA, permission } from "../../database/metadata.ts";
import { createTranscoder } from "../../formats/encoding.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { LoadInput } from "./batch.ts";
import type { UnpackOptions } from "./pieces.ts";
import type { LoadReport } from "./report.ts";

export interface LoadOptions {
  /** Instead of the one given to `open`. */
  readonly database?: string;
  readonly collections?: readonly string[];
  readonly permissions?: readonly { readonly role: string; readonly capability: string }[];
  /** The directory that the documents go into. `/` by default. */
  readonly uriPrefix?: string;
  /** Makes a document of each element with this name: `local`, `prefix:local` or `{namespace}local`. */
  readonly split?: string;
  /** Of the files that have no byte order mark, whatever they declare. */
  readonly encoding?: string;
  /** Replaces a stored document whose content differs. Without this or `skipExisting`, that is a failure. */
  readonly replace?: boolean;
  /** Leaves a stored document whose content differs. */
  readonly skipExisting?: boolean;
  /** Called after each commit, with the report so far and the number of files read, which can be a fraction. */
  readonly onProgress?: (report: Readonly<LoadReport>, filesRead: number) => void;
}

export interface LoadSettings extends Omit<LoadInput, "pieces"> {
  readonly uriFolder: string;
  readonly split: UnpackOptions["split"];
}

/** Checks the options before anything is read or written. */
export async function settingsOf(options: LoadOptions): Promise<LoadSettings> {
  const {
    collections = [],
    permissions = [],
    uriPrefix = "",
    split,
    encoding,
    replace,
    skipExisting,
  } = options;
  if (replace && skipExisting)
    throw new CoppiceError("XDMP-ARG", "Choose either to replace or to skip existing documents");
  if (!Array.isArray(collections) || !collections.every((name) => typeof name === "string" && name !== "")) {
    throw new CoppiceError("XDMP-ARG", "Collections must be a list of names, none of them empty");
  }
  if (encoding !== undefined) createTranscoder(encoding);
  return {
    metadata: {
      ...NO_METADATA,
      collections: [...new Set(collections)],
      permissions: permissions.map(({ role, capability }) => permission(role, capability)),
    },
    policy: replace ? "replace" : skipExisting ? "skip" : "refuse",
    encoding,
    uriFolder: uriPrefix.endsWith("/") ? uriPrefix : `${uriPrefix}/`,
    split:
      split === undefined
        ? undefined
        : { name: split, test: (await import("../../formats/split/elements.ts")).elementTest(split) },
  };
}
