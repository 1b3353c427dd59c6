import type { StoredDocument } from "../../../database/stored-block.ts";
import { checkEdit } from "../../../database/updates/shape-rules.ts";
import { formatOf } from "../../../formats/node-format.ts";
import { compileIndexPath } from "../../../functions/index-paths.ts";
import { builtins } from "../../../functions/index.ts";
import type { PathMatcher } from "../../../index/columns/extract.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { Sequence } from "../../../model/item.ts";
import { applyEdits } from "../../../model/nodes/apply-edits.ts";
import { buildNode } from "../../../model/nodes/build.ts";
import { type EditKind, TreeEdits } from "../../../model/nodes/edits.ts";
import { XNode } from "../../../model/nodes/node.ts";
import { RecentlyUsed } from "../../../model/recently-used.ts";
import { type Body, wholeBody } from "../documents/body.ts";
import { metadataOf } from "../documents/metadata-fields.ts";
import {
  fieldsIn,
  metadataContent,
  parseStructured,
  storeMetadata,
  withFacets,
} from "../documents/metadata.ts";
import { existing } from "../documents/read.ts";
import type { Categories, Facet, VersionCheck } from "../documents/settings.ts";
import { checkVersion } from "../documents/versions.ts";
import { callLibrary } from "../extensions/call-library.ts";
import type { Library } from "../extensions/library.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { applyBuiltIn } from "./functions.ts";
import { fail, type Instruction, type NodeEdit } from "./instruction.ts";
import { readJsonPatch } from "./json-patch.ts";
import { readXmlPatch } from "./xml-patch.ts";

interface PatchInput extends VersionCheck {
  readonly uri: string;
  readonly body: Body;
  readonly format?: string;
  readonly categories: Categories;
  readonly library: Library;
}

/** Where an instruction applies. */
interface Match {
  readonly instruction: Instruction;
  readonly kind: EditKind;
  readonly target: XNode;
}

/** The fewest and the most matches. */
const CARDINALITIES = new Map([
  ["*", [0, Infinity]],
  ["+", [1, Infinity]],
  ["?", [0, 1]],
  [".", [1, 1]],
]);

const paths = new RecentlyUsed<PathMatcher>(256);

/** Every path is evaluated on the document as it was. One that matches no content is tried on the metadata. */
export const patchDocument: Operation<PatchInput, void> = {
  updates: true,
  run(input, operation) {
    const { uri, categories } = input;
    const { transaction } = operation;
    const stored = existing(uri, operation);
    if (categories.content || input.version !== undefined) checkVersion(uri, stored, input);
    const source = parseStructured(wholeBody(input.body), "the patch", input.format);
    const format = formatOf(source) === "xml" ? "xml" : "json";
    const patch = format === "xml" ? readXmlPatch(source) : readJsonPatch(source);
    const content = categories.content && formatOf(stored.node()) === format ? stored.node() : undefined;
    const { facets } = categories;
    const metadata =
      facets.length > 0
        ? metadataContent(stored.metadata, facets, format, transaction.configuration).node
        : undefined;
    if (!content && !metadata)
      fail(`It is ${format}, and ${JSON.stringify(uri)} is ${formatOf(stored.node())}`);

    const compute = (name: string, old: XNode | undefined, args: Sequence): Sequence =>
      patch.library && !name.startsWith("ml.")
        ? callLibrary(operation.context, { ...input.library, ...patch.library, name }, [
            old ? [old] : [],
            args,
          ])
        : asPatchFault(() => applyBuiltIn(name, old, args));
    const edits = patch.instructions.flatMap((given) =>
      asPatchFault(() => matchesOf(given, content, metadata)).flatMap(({ kind, target, instruction }) => {
        const { apply } = instruction;
        const computed =
          apply === undefined
            ? undefined
            : compute(apply, kind === "replace" ? target : undefined, instruction.arguments());
        return instruction.edits(kind, target, computed);
      }),
    );
    const isOfMetadata = ({ target }: NodeEdit): boolean => target.table === metadata?.table;
    asPatchFault(() => {
      for (const edit of edits)
        if (!isOfMetadata(edit)) transaction.editNode(edit.kind, edit.target, edit.nodes);
      if (metadata) editMetadata(stored, facets, edited(metadata, edits.filter(isOfMetadata)), operation);
    });
  },
};

function matchesOf(
  instruction: Instruction,
  content: XNode | undefined,
  metadata: XNode | undefined,
): Match[] {
  const { cardinality = "*", select, context } = instruction;
  const [fewest, most] =
    CARDINALITIES.get(cardinality) ?? fail(`A cardinality is one of . ? * +, not ${cardinality}`);
  const inContent = content ? matchesIn(instruction, content) : [];
  const matches =
    inContent.length === 0 && metadata
      ? matchesIn(instruction.onMetadata ?? instruction, metadata)
      : inContent;
  if (matches.length >= fewest && matches.length <= most) return matches;
  fail(`${select ?? context} has ${matches.length} matches, and the cardinality "${cardinality}"`);
}

function matchesIn(instruction: Instruction, root: XNode): Match[] {
  const { select, context, position, namespaces } = instruction;
  const find = (path: string | undefined, { table, row }: XNode): XNode[] => {
    if (path === undefined) return [];
    // As the path of an index, it can call no function that reaches beyond the document.
    const matcher = paths.get(JSON.stringify([path, namespaces]), () =>
      asPatchFault(() => compileIndexPath({ path, namespaces }, builtins), `In the XPath ${path}: `),
    );
    return matcher(table, row).map((each) => new XNode(table, each));
  };
  const replaceOrInsert = (start: XNode, places: readonly XNode[]): Match[] => {
    const selected = find(select, start);
    if (selected.length > 0 || position === undefined)
      return selected.map((target) => ({ instruction, kind: "replace", target }));
    return places.map((target) => ({ instruction, kind: position, target }));
  };
  const places = find(context, root);
  const isRelative = context !== undefined && select !== undefined && !/^\s*\(*\//.test(select);
  return isRelative
    ? places.flatMap((place) => replaceOrInsert(place, [place]))
    : replaceOrInsert(root, places);
}

function edited(root: XNode, edits: readonly NodeEdit[]): XNode {
  const tree = new TreeEdits(root.table, root.row);
  for (const { kind, target, nodes } of edits) {
    const edit = { kind, row: target.row, nodes };
    checkEdit(root.table, edit);
    if (tree.conflictsWith(edit)) fail("It replaces or deletes some metadata, and also changes it");
    tree.add(edit);
  }
  return buildNode((builder) => applyEdits(tree, builder));
}

function editMetadata(
  stored: StoredDocument,
  facets: readonly Facet[],
  document: XNode,
  operation: OperationContext,
): void {
  const given = metadataOf(fieldsIn(document), operation.transaction.configuration);
  storeMetadata(stored, withFacets(stored.metadata, given, facets), operation);
}

/** An error in a path or an edit is the client's. */
function asPatchFault<Result>(action: () => Result, place = ""): Result {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof CoppiceError) || /^(SEC-|REST|XDMP-DEADLOCK)/.test(error.code)) throw error;
    fail(`${place}${error.markLogicCode}: ${error.message}`);
  }
}
