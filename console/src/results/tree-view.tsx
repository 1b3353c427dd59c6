import { ChevronRight } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount, formatNumber, shorten } from "../ui/format.ts";
import type { Tree } from "./tree.ts";

const CHILDREN_AT_ONCE = 100;
/** So that a chain of only children does not open without end. */
const DEPTH_COST = 0.85;
const LONGEST_TEXT = 5000;

interface TreeProps {
  tree: Tree;
  /** About how many lines it may fill before the user opens anything. */
  room: number;
}

export function TreeView({ tree, room }: TreeProps) {
  const { kind, children = [] } = tree;
  const [isOpen, setOpen] = useState(room >= Math.min(children.length, CHILDREN_AT_ONCE));
  const [shown, setShown] = useState(CHILDREN_AT_ONCE);
  const [start, end] = bracketsOf(tree);
  const isText = kind === "element" && children.length === 1 && children[0].kind === "text";
  if (children.length === 0 || isText) {
    return (
      <div class="tree-line">
        {start}
        <Value tree={isText ? children[0] : tree} />
        {end}
      </div>
    );
  }
  return (
    <>
      <div class="tree-line">
        <button
          class="fold"
          aria-label={tree.name || kind}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight />
        </button>
        {start}
        {!isOpen && (
          <>
            <span class="folded">{formatNumber(children.length)}</span>
            {end}
          </>
        )}
      </div>
      {isOpen && (
        <>
          <div class="tree-children">
            {children.slice(0, shown).map((child) => (
              <TreeView
                tree={child}
                room={(DEPTH_COST * room) / Math.min(children.length, CHILDREN_AT_ONCE)}
              />
            ))}
            {children.length > shown && (
              <button class="link tree-line" onClick={() => setShown(shown + 5 * CHILDREN_AT_ONCE)}>
                Show more ({formatCount(children.length - shown, "is left", "are left")})
              </button>
            )}
          </div>
          {end && <div class="tree-line">{end}</div>}
        </>
      )}
    </>
  );
}

function Value({ tree: { kind, value } }: { tree: Tree }) {
  if (value === undefined) return null;
  const text = shorten(value, LONGEST_TEXT);
  if (kind === "string") return <span class="code-string">{JSON.stringify(text)}</span>;
  return <span class={{ literal: "code-number", comment: "code-comment" }[kind as string]}>{text}</span>;
}

function bracketsOf({
  kind,
  name,
  attributes = [],
  children = [],
}: Tree): [ComponentChildren, ComponentChildren] {
  if (kind === "document") return [<span class="code-comment">document</span>, null];
  if (kind !== "element") {
    const [start, end] = { object: "{}", array: "[]" }[kind as string] ?? "";
    return [[name !== undefined && <span class="code-tag">{JSON.stringify(name)}: </span>, start], end];
  }
  const start = (
    <span class="code-tag">
      {`<${name}`}
      {attributes.map(([name, value]) => (
        <span class="code-attribute">
          {` ${name}=`}
          <span class="code-string">"{shorten(value, LONGEST_TEXT)}"</span>
        </span>
      ))}
      {children.length > 0 ? ">" : "/>"}
    </span>
  );
  return [start, children.length > 0 && <span class="code-tag">{`</${name}>`}</span>];
}
