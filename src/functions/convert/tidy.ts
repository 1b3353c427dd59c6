import { anyOf } from "../../database/config/property.ts";
import { parseDocument } from "../../formats/parse.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import { readOptions } from "../xdmp/options.ts";
import { type HtmlNode, parseHtml } from "./html.ts";

type Rewrite = (node: HtmlNode) => readonly HtmlNode[];

const EMPHASIS = new Map(Object.entries({ i: "em", b: "strong" }));
const isBlank = (node: HtmlNode): boolean => "value" in node && /^[ \t\n]*$/.test(node.value);

/** What each option does when it is on. */
const REWRITES: Readonly<Record<string, Rewrite>> = {
  "drop-font-tags": function unwrap(node): readonly HtmlNode[] {
    return "tagName" in node && /^(font|center)$/.test(node.tagName)
      ? node.childNodes.flatMap(unwrap)
      : [node];
  },
  "drop-empty-paras": (node) =>
    "tagName" in node && node.tagName === "p" && node.attrs.length === 0 && node.childNodes.every(isBlank)
      ? []
      : [node],
  "hide-comments": (node) => ("data" in node ? [] : [node]),
  "logical-emphasis": (node) => [
    "tagName" in node ? { ...node, tagName: EMPHASIS.get(node.tagName) ?? node.tagName } : node,
  ],
  bare: (node) => ["value" in node ? { ...node, value: node.value.replaceAll("\u00a0", " ") } : node],
};

/** These say how to write text or messages, or declare tags. The result is nodes, and any tag is taken. */
const WITHOUT_EFFECT = anyOf(`
  (new|indent|wrap|quote|show)-.* indent wrap tab-size doctype add-xml-decl output-(xml|xhtml) numeric-entities ncr markup
  break-before-br vertical-space hide-endtags force-output quiet tidy-mark keep-time accessibility-check`);

export const tidyFunctions = [
  builtin({
    signature: "xdmp:tidy($html as xs:string, $options as item()?) as node()+",
    optional: 1,
    effects: ["non-deterministic"],
    doc: `Reads HTML as a browser does. Returns a status element with its warnings, and an XHTML document. Options: input-xml, ${Object.keys(REWRITES).join(", ")}.`,
    run: (_, html: string, options?: Item) => tidy(html, chosenIn(options)),
  }),
];

function chosenIn(options: Item | undefined): string[] {
  const given = new Map([["drop-empty-paras", "yes"], ...readOptions(options)]);
  const chosen = [...given].flatMap(([name, value]) => (/^(no?|false|0)$/i.test(value) ? [] : name));
  const unknown = chosen.find(
    (name) =>
      name === "show-body-only" ||
      !(name === "input-xml" || Object.hasOwn(REWRITES, name) || WITHOUT_EFFECT.test(name)),
  );
  if (unknown === undefined) return chosen;
  throw new CoppiceError("XDMP-INVOPTNAM", `xdmp:tidy does not support the option "${unknown}"`);
}

function tidy(html: string, chosen: readonly string[]): XNode[] {
  const warnings: Outline[] = [];
  const rewrites = Object.entries(REWRITES).flatMap(([name, rewrite]) =>
    chosen.includes(name) ? rewrite : [],
  );
  const document = chosen.includes("input-xml")
    ? parseDocument(html, "xml", { repair: true })
    : parseHtml(html, {
        rewrite: (node) =>
          rewrites.reduce<readonly HtmlNode[]>((nodes, rewrite) => nodes.flatMap(rewrite), [node]),
        onParseError: ({ code, startLine, startCol }) =>
          warnings.push(["warning", `line ${startLine} column ${startCol}: ${code}`]),
      });
  return [elementOf(["status", warnings], "xdmp:tidy"), document];
}
