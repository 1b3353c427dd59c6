import type { Mimetype } from "../formats/mimetypes.ts";
import type { Header } from "./messages.ts";

/** A browser may keep the file, but asks each time whether it has changed. */
export function staticHeaders({ name, format }: Mimetype, etag: string): Header[] {
  return [
    ["Content-Type", format === "text" ? `${name}; charset=UTF-8` : name],
    ["ETag", etag],
    ["Cache-Control", "private, no-cache"],
  ];
}

/** `known` is the request's If-None-Match. */
export function isCurrentEtag(known: string | undefined, etag: string): boolean {
  return (
    known !== undefined && known.split(",").some((each) => ["*", etag, `W/${etag}`].includes(each.trim()))
  );
}
