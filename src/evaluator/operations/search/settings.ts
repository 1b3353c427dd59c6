// What the server tells the operations of the Search API.
import { type Library, uriIn } from "../extensions/library.ts";

/** XML or JSON. Its first character tells which. */
export type Markup = string;

export interface OptionsPlace {
  readonly library: Library;
  readonly server: string;
}

export interface QueryInput extends OptionsPlace {
  /** The name of stored options. Without one, those named "default" apply if there are any. */
  readonly options?: string;
  readonly texts: readonly string[];
  /** Queries of any kind, and options. */
  readonly bodies: readonly Markup[];
  readonly collections: readonly string[];
  readonly directory?: string;
  readonly format: "json" | "xml";
}

/** As in MarkLogic, where tools also write to it directly. */
export function optionsDirectory({ library, server }: OptionsPlace): string {
  return uriIn(library, `/Default/${server}/rest-api/options/`);
}

export function optionsUri(place: OptionsPlace, name: string): string {
  return `${optionsDirectory(place)}${name}.xml`;
}
