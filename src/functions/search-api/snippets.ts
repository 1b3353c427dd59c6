// The text around a query's matches.
import { ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { matchingText, type Stretch } from "../../search/highlight.ts";
import type { Matcher } from "../../search/matcher.ts";
import { readablePath } from "../xdmp/nodes.ts";
import { type Content, Tag } from "./tag.ts";
import { nameOf } from "./targets.ts";

const ELLIPSIS = "...";

/** The text of an element or a JSON string, with the places in it that match. */
interface Passage {
  readonly node: XNode;
  readonly text: string;
  readonly marks: readonly (readonly [start: number, end: number])[];
}

export function snippetOf(node: XNode, matcher: Matcher, settings: Tag): Tag {
  const words = settings.number("per-match-tokens") ?? 30;
  const most = settings.number("max-matches") ?? 4;
  let room = settings.number("max-snippet-chars") ?? 200;
  const matches: Tag[] = [];
  for (const passage of passagesOf(node, matchingText(node, matcher), preferredNames(settings))) {
    for (let mark = 0, from = 0; matches.length < most && room > 0;) {
      const excerpt = excerptOf(passage, mark, from, words, room);
      matches.push(new Tag("match", excerpt.content, { path: readablePath(passage.node, true) }));
      room -= excerpt.end - excerpt.start;
      [mark, from] = [excerpt.nextMark, excerpt.end];
      if (mark >= passage.marks.length) break;
    }
    if (matches.length >= most || room <= 0) break;
  }
  return new Tag("snippet", matches);
}

export function preferredNames(settings: Tag): number[] {
  return settings
    .all("preferred-matches", "preferred-elements")
    .flatMap(({ tags }) => tags.map(nameOf))
    .map((name) => (typeof name === "string" ? nameId("", name) : nameId(name.namespace, name.local)));
}

/** Those with matches, in the preferred elements if any has one. With no match, the first text stands in. */
function* passagesOf(
  node: XNode,
  stretches: readonly Stretch[],
  preferred: readonly number[],
): Generator<Passage> {
  const { table } = node;
  const isPreferred = (row: number): boolean =>
    row >= node.row && (preferred.includes(table.name(row)) || isPreferred(table.parent(row)));
  const holderOf = (text: number): number => {
    let row = text;
    while (
      row > node.row &&
      (row === text ? table.kind(table.parent(row)) === ELEMENT : isInline(table, row))
    )
      row = table.parent(row);
    return row;
  };
  if (stretches.length === 0) {
    const texts = textRows(node);
    const hasWords = (row: number): boolean => table.value(row).trim() !== "";
    const first =
      (preferred.length > 0 ? texts.filter(isPreferred) : []).find(hasWords) ?? texts.find(hasWords);
    if (first !== undefined) yield passageOf(new XNode(table, holderOf(first)), []);
    return;
  }
  const best = stretches.filter(({ row }) => isPreferred(row));
  const chosen = best.length > 0 ? best : stretches;
  for (let at = 0; at < chosen.length;) {
    const holder = holderOf(chosen[at].row);
    const first = at;
    while (at < chosen.length && chosen[at].row < table.end(holder)) at++;
    yield passageOf(new XNode(table, holder), chosen.slice(first, at));
  }
}

/** Whether an element stands in running text. */
function isInline(table: NodeTable, element: number): boolean {
  const parent = table.parent(element);
  return [element - 1, table.end(element)].some(
    (row) =>
      row < table.end(parent) &&
      table.kind(row) === TEXT &&
      table.parent(row) === parent &&
      table.value(row).trim() !== "",
  );
}

function textRows({ table, row }: XNode): number[] {
  const rows: number[] = [];
  for (let each = row; each < table.end(row); each++) if (table.kind(each) === TEXT) rows.push(each);
  return rows;
}

function passageOf(node: XNode, stretches: readonly Stretch[]): Passage {
  const { bytes, offsets } = node.table;
  const marks: [number, number][] = [];
  let text = "";
  for (const row of textRows(node)) {
    let at = offsets[row];
    while (stretches.at(marks.length)?.row === row) {
      const stretch = stretches[marks.length];
      text += bytes.toString("utf8", at, stretch.start);
      const start = text.length;
      text += bytes.toString("utf8", stretch.start, stretch.end);
      marks.push([start, text.length]);
      at = stretch.end;
    }
    text += bytes.toString("utf8", at, offsets[row + 1]);
  }
  return { node, text, marks };
}

interface Excerpt {
  readonly content: Content[];
  readonly start: number;
  readonly end: number;
  readonly nextMark: number;
}

/** About `words` words and at most `room` characters around a mark, and not before `from`. A mark is never cut. */
function excerptOf(
  { text, marks }: Passage,
  mark: number,
  from: number,
  words: number,
  room: number,
): Excerpt {
  const [markStart, markEnd] = marks.at(mark) ?? [0, 0];
  const spare = Math.max(0, room - (markEnd - markStart));
  const before = wordsBetween(text, Math.max(from, markStart - (spare >> 1)), markStart, "start");
  const lead = before.slice(Math.max(0, before.length - (words >> 1)));
  const start = markStart - lead.join("").length;
  const after = wordsBetween(text, markEnd, markEnd + spare - (markStart - start), "end");
  let end = markEnd + after.slice(0, Math.max(0, words - lead.length)).join("").length;

  const content: Content[] = [];
  let at = start;
  for (; mark < marks.length && (marks[mark][0] < end || content.length === 0); mark++) {
    content.push(text.slice(at, marks[mark][0]), new Tag("highlight", [text.slice(...marks[mark])]));
    at = marks[mark][1];
    end = Math.max(end, at);
  }
  const edge = (rest: string): string => (/\S/.test(rest) ? ELLIPSIS : "");
  content.push(text.slice(at, end).trimEnd() + edge(text.slice(end)));
  content[0] = edge(text.slice(0, start)) + (content[0] as string).trimStart();
  return { content: content.filter((each) => each !== ""), start, end, nextMark: mark };
}

/** Words with their spaces, which together are the text's end or start. One that the limit on `cut` side breaks is dropped. */
function wordsBetween(text: string, start: number, end: number, cut: "start" | "end"): string[] {
  const limit = cut === "start" ? start : end;
  const isBroken = limit > 0 && limit < text.length && !/\s/.test(text.slice(limit - 1, limit + 1));
  const words: string[] = text.slice(start, end).match(cut === "start" ? /\S+\s*|\s+/g : /\s*\S+|\s+/g) ?? [];
  if (!isBroken) return words;
  // Text without spaces is cut between characters.
  if (words.length === 1) return [words[0].replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, "")];
  return cut === "start" ? words.slice(1) : words.slice(0, -1);
}
