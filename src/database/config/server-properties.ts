import { list, oneOf, record, text, whole, type ValuesOf } from "./property.ts";

/** What holds for every database: the task server's properties, and mimetypes. */
export const SERVER_PROPERTIES = {
  threads: whole(16, 1, 256),
  mimetype: list(
    record({ name: text(), extension: list(text()), format: oneOf(["xml", "json", "text", "binary"]) }),
  ),
};

export type ServerProperties = ValuesOf<typeof SERVER_PROPERTIES>;
