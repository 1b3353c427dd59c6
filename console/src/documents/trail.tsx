import { ChevronRight } from "lucide-preact";
import { linkTo } from "../shell/router.ts";

/** The steps of a URI, as /coppice/v1/browse divides it: a leading slash or scheme belongs to the first. */
function stepsOf(path: string): string[] {
  return path.match(/^(?:\/|\w+:\/\/)[^/]*\/?|[^/]*\/|[^/]+/g) ?? [];
}

export function directoryOf(uri: string): string | undefined {
  return stepsOf(uri).slice(0, -1).join("") || undefined;
}

/** The way from the top to a directory, a document or a collection. */
export function Trail({ path, collection }: { path: string; collection?: string }) {
  const steps = stepsOf(path);
  const crumbs = [
    { label: "All documents", directory: undefined },
    ...steps.map((label, index) => ({ label, directory: steps.slice(0, index + 1).join("") })),
    ...(collection === undefined ? [] : [{ label: collection, directory: undefined }]),
  ];
  const last = crumbs.pop()!;
  return (
    <nav class="trail" aria-label="Directories">
      {crumbs.map(({ label, directory }) => (
        <>
          <a href={linkTo("documents", { directory })}>{label}</a>
          <ChevronRight />
        </>
      ))}
      <strong>{last.label}</strong>
    </nav>
  );
}
