// Completion and hover help for the built-in functions, from the server's table.
import { type Completion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";
import { h, render } from "preact";
import { type FunctionEntry, getFunctions, type QueryLanguage } from "../api/query.ts";
import { KEYWORDS } from "./xquery.ts";

type Table = Map<string, FunctionEntry[]>;

const NAME_CHARACTER = { xquery: /[\w$:-]/, javascript: /[\w$.]/ };
let functions: Promise<FunctionEntry[]> | undefined;

export function assistance(language: QueryLanguage): Extension {
  const autocomplete = (context: CompletionContext) => complete(context, language);
  return [
    EditorState.languageData.of(() => [{ autocomplete }]),
    hoverTooltip((view, position) => describe(view, position, language)),
  ];
}

async function tableFor(language: QueryLanguage): Promise<Table> {
  functions ??= getFunctions().catch(() => ((functions = undefined), []));
  const table: Table = new Map();
  for (const entry of await functions) {
    const name = language === "xquery" ? entry.name : entry.javascriptName;
    // XQuery calls those in fn: by either name.
    for (const each of name ? new Set([name, name.replace(/^fn:/, "")]) : [])
      table.set(each, [...(table.get(each) ?? []), entry]);
  }
  return table;
}

async function complete(
  context: CompletionContext,
  language: QueryLanguage,
): Promise<CompletionResult | null> {
  const validFor = new RegExp(`${NAME_CHARACTER[language].source}*$`);
  const { from, text } = context.matchBefore(validFor)!;
  const isProse = /comment|string|tag/i.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  const isStep = /[/@]/.test(context.state.sliceDoc(from - 1, from));
  if (language === "xquery" && text.startsWith("$")) return { from, options: variables(context, from) };
  // Enter takes a completion, so none is offered unasked for a word that is whole already, or a name in a path.
  const isUnwanted = isProse || isStep || !/^[a-z].{2}/.test(text) || KEYWORDS.has(text);
  if (isUnwanted && !context.explicit) return null;
  const options = Array.from(await tableFor(language), ([label, entries]): Completion => ({
    label,
    info: () => helpFor(entries, language),
    apply: (view, _, start, end) => insertCall(view, label, start, end),
  }));
  return { from, options };
}

function variables({ state }: CompletionContext, typedAt: number): Completion[] {
  const uses = [...state.sliceDoc().matchAll(/\$[\p{L}_][\p{L}\p{N}_-]*/gu)].filter(
    ({ index }) => index !== typedAt,
  );
  return Array.from(new Set(uses.map(([name]) => name)), (label) => ({ label }));
}

function insertCall(view: EditorView, name: string, from: number, to: number): void {
  const insert = view.state.sliceDoc(to, to + 1) === "(" ? name : `${name}()`;
  view.dispatch({ changes: { from, to, insert }, selection: { anchor: from + name.length + 1 } });
}

async function describe(
  view: EditorView,
  position: number,
  language: QueryLanguage,
): Promise<Tooltip | null> {
  const isPart = (at: number) => NAME_CHARACTER[language].test(view.state.sliceDoc(at, at + 1));
  let [from, to] = [position, position];
  while (from > 0 && isPart(from - 1)) from--;
  while (isPart(to)) to++;
  const entries = (await tableFor(language)).get(view.state.sliceDoc(from, to));
  if (!entries || !/^\s*[(#]/.test(view.state.sliceDoc(to, to + 8))) return null;
  return { pos: from, end: to, above: true, create: () => ({ dom: helpFor(entries, language) }) };
}

function helpFor(entries: readonly FunctionEntry[], language: QueryLanguage): HTMLElement {
  const box = Object.assign(document.createElement("div"), { className: "function-help" });
  const parts = entries.map(({ signature, doc, name, javascriptName }) => [
    h("code", { class: "code-function" }, language === "xquery" ? name : javascriptName),
    h("code", null, signature.slice(signature.indexOf("("))),
    h("p", null, doc),
  ]);
  render(parts, box);
  return box;
}
