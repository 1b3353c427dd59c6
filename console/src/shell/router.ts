// The place is in the fragment, as in #/documents?directory=/plots/, so the server needs to know no page.
import { signal } from "@preact/signals";
import { type Parameters, urlOf } from "../api/client.ts";

function current() {
  const [, page = "", query = ""] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return {
    page,
    parameters: Object.fromEntries(new URLSearchParams(query)) as Partial<Record<string, string>>,
  };
}

export const route = signal(current());
addEventListener("hashchange", () => (route.value = current()));

export function linkTo(page: string, parameters?: Parameters): string {
  return urlOf(`#/${page}`, parameters);
}

export function navigate(page: string, parameters?: Parameters): void {
  location.hash = linkTo(page, parameters);
}
