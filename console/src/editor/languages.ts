import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

export type Language = keyof typeof LANGUAGES;

/** Each is fetched when an editor first needs it. */
export const LANGUAGES = {
  xquery: async () => (await import("./xquery.ts")).xquery,
  javascript: async () => (await import("@codemirror/lang-javascript")).javascript(),
  xml: async () => (await import("@codemirror/lang-xml")).xml(),
  json: async () => (await import("@codemirror/lang-json")).json(),
  sql: async () => StreamLanguage.define((await import("@codemirror/legacy-modes/mode/sql")).standardSQL),
  text: async () => [],
} satisfies Record<string, () => Promise<Extension>>;
