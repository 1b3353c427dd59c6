import { FN_NAMESPACE } from "../../model/namespaces.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ATTRIBUTE, ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { buildNode } from "../../model/nodes/build.ts";
import type { Regex } from "./compile.ts";

interface Capture {
  readonly group: number;
  readonly parent: number;
  readonly start: number;
  readonly end: number;
}

/** The result of fn:analyze-string. */
export function analyzeString(text: string, regex: Regex): XNode {
  const { native, groupParents } = regex;
  const finder = (regex.withIndices ??= new RegExp(native, `${native.flags}d`));
  finder.lastIndex = 0;
  return buildNode((builder) => {
    builder.open(ELEMENT, nameId(FN_NAMESPACE, "analyze-string-result"));
    let position = 0;
    for (let match = finder.exec(text); match !== null; match = finder.exec(text)) {
      const [whole, ...groups] = capturesOf(match, groupParents);
      appendNonMatch(builder, text.slice(position, whole.start));
      appendCapture(
        builder,
        text,
        whole,
        groups.sort((a, b) => a.start - b.start),
      );
      position = whole.end;
    }
    appendNonMatch(builder, text.slice(position));
    builder.close();
  });
}

function capturesOf(match: RegExpExecArray, groupParents: readonly number[]): Capture[] {
  const captures: Capture[] = [];
  groupParents.forEach((parent, group) => {
    const span = match.indices?.[group];
    if (span !== undefined) captures.push({ group, parent, start: span[0], end: span[1] });
  });
  return captures;
}

function appendNonMatch(builder: TreeBuilder, text: string): void {
  if (text === "") return;
  builder.open(ELEMENT, nameId(FN_NAMESPACE, "non-match"));
  builder.text(text);
  builder.close();
}

function appendCapture(
  builder: TreeBuilder,
  text: string,
  capture: Capture,
  groups: readonly Capture[],
): void {
  builder.open(ELEMENT, nameId(FN_NAMESPACE, capture.group === 0 ? "match" : "group"));
  if (capture.group > 0) builder.leaf(ATTRIBUTE, nameId("", "nr"), String(capture.group));
  let position = capture.start;
  for (const inner of groups) {
    if (inner.parent !== capture.group) continue;
    builder.text(text.slice(position, inner.start));
    appendCapture(builder, text, inner, groups);
    position = inner.end;
  }
  builder.text(text.slice(position, capture.end));
  builder.close();
}
