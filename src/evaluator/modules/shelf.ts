/** A place that holds modules under a root: a folder, or a modules database. */
export interface Shelf {
  /** The URI of a path that is taken from the root, or from beside a module. Nothing if it leaves the root. */
  locate(path: string, beside?: string): string | undefined;
  /** Nothing if there is no such module. It differs whenever the text may. */
  versionOf(uri: string): string | undefined;
  read(uri: string): string;
  baseUriOf(uri: string | undefined): string;
}
