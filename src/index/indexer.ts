import { isNameTestable, isTransparent } from "../model/nodes/axes.ts";
import {
  ATTRIBUTE,
  BOOLEAN,
  ELEMENT,
  KIND_BITS,
  KIND_MASK,
  NUMBER,
  OBJECT,
  tagOf,
  TEXT,
} from "../model/nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME } from "../model/nodes/names.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { PostingsBuilder } from "./postings-builder.ts";
import { MAX_INDEXED_PATH_LENGTH, type Step } from "./query.ts";
import { collectionTerm, directoryTerm, facetTerm, nameTerm, pathTerm } from "./terms.ts";
import { permissionTerm, repeatedPathTerm, ROOT_PATH, scatteredNameTerm, type Term } from "./terms.ts";
import { anyValueTerm, jsonScalarTerm, scanText, valueSeed } from "./text-terms.ts";
import { WordIndexer } from "./word-terms.ts";

const [POINT, ZERO, NINE] = Buffer.from(".09");
const EXACT_DIGITS = 15;

/** What is indexed about a document beside its nodes and URI. */
interface Labels {
  readonly collections: readonly string[];
  readonly permissions: readonly { readonly role: string; readonly capability: string }[];
  readonly quality: number;
  readonly properties?: string;
}

/** A name met in the documents so far. */
interface NameUse {
  readonly step: Step;
  readonly term: Term;
  /** The last document that had it, and the last that had it at two paths. */
  seenIn: number;
  scatteredIn: number;
  scattered?: Term;
}

/** A rooted path met in the documents so far, with its terms. */
class Path {
  readonly parent: Path | undefined;
  /** The last step's tag: of an attribute, or of an element for anything else that a name test selects. */
  readonly tag: number;
  readonly length: number;
  readonly term: Term;
  /** Shared by the paths that end in one name. */
  readonly name: NameUse;
  readonly seed: number;
  children: Map<number, Path> | undefined = undefined;
  /** The path that came next last time. Documents repeat themselves, so this saves most lookups. */
  follower: Path = this;
  /** The last document that had this path, and the last that had it twice. */
  seenIn = -1;
  repeatedIn = -1;
  private repeatedTerm: Term | undefined;

  constructor(parent: Path | undefined, tag: number, name: NameUse) {
    this.parent = parent;
    this.tag = tag;
    this.length = parent ? parent.length + 1 : 0;
    this.term = parent ? pathTerm(parent.term, name.step) : ROOT_PATH;
    this.name = name;
    this.seed = valueSeed(name.term);
  }

  get repeated(): Term {
    return (this.repeatedTerm ??= repeatedPathTerm(this.term));
  }
}

/** Turns documents into the postings of the always-on indexes. */
export class Indexer {
  readonly postings = new PostingsBuilder();
  private readonly words = new WordIndexer(this.postings);
  private readonly root = new Path(undefined, -1, nameUse(tagOf(ELEMENT, NO_NAME)));
  private previous = this.root;
  private document = -1;
  private directory = { uri: "", terms: [] as Term[] };
  private readonly uses = new Map<number, NameUse>();
  private readonly labelTerms = new Map<Labels, Term[]>();

  /** Indexes the next document, whose document node is at `root`. */
  add(uri: string, uriKey: Term, labels: Labels, table: NodeTable, root: number): void {
    const { postings } = this;
    postings.nextDocument();
    this.document++;
    postings.add(uriKey);
    for (const term of this.termsOfDirectory(uri)) postings.add(term);
    for (const term of this.termsOfLabels(labels)) postings.add(term);
    this.addChildren(table, root + 1, table.end(root), this.root);
  }

  private addChildren(table: NodeTable, start: number, end: number, parent: Path): void {
    for (let row = start; row < end; row = table.end(row)) {
      if (isNameTestable(table, row)) this.addNamed(table, row, parent);
      else if (isTransparent(table, row)) this.addChildren(table, row + 1, table.end(row), parent);
      else if (table.kind(row) === TEXT) this.addWords(table, row);
    }
  }

  private addNamed(table: NodeTable, row: number, parent: Path): void {
    const kind = table.kind(row);
    const path = this.visit(parent, tagOf(ELEMENT, table.name(row)));
    if (kind === NUMBER || kind === BOOLEAN || kind === OBJECT) this.postings.add(jsonScalarTerm(path.seed));
    if (kind === NUMBER && isRespelled(table, row)) this.postings.add(anyValueTerm(path.seed));
    if (kind !== ELEMENT && kind !== OBJECT) return this.addValue(table, row, path.seed);

    const end = table.end(row);
    const child = this.addAttributes(table, row, path);
    if (kind === ELEMENT && child === end) {
      this.postings.add(scanText(table.bytes, 0, 0, path.seed));
    } else if (kind === ELEMENT && child === end - 1 && table.kind(child) === TEXT) {
      this.addValue(table, child, path.seed);
    } else {
      this.postings.add(anyValueTerm(path.seed));
      this.addChildren(table, child, end, path);
    }
  }

  /** Returns the row of the first child. */
  private addAttributes(table: NodeTable, element: number, parent: Path): number {
    const { tags, offsets, bytes } = table;
    const children = table.firstChild(element);
    for (let row = element + 1; row < children; row++) {
      if ((tags[row] & KIND_MASK) !== ATTRIBUTE) continue;
      const { seed } = this.visit(parent, tags[row]);
      this.postings.add(scanText(bytes, offsets[row], offsets[row + 1], seed));
    }
    return children;
  }

  private addValue(table: NodeTable, row: number, seed: number): void {
    this.postings.add(scanText(table.bytes, table.offsets[row], table.offsets[row + 1], seed));
    if (table.kind(row) === TEXT) this.addWords(table, row);
  }

  private addWords({ bytes, offsets }: NodeTable, row: number): void {
    this.words.add(this.document, bytes, offsets[row], offsets[row + 1]);
  }

  /** Posts the name and path of a child, and returns that path. */
  private visit(parent: Path, tag: number): Path {
    // Paths too long to index all hang from one ancestor, so that deep documents make few of them.
    if (parent.length > MAX_INDEXED_PATH_LENGTH) parent = parent.parent ?? parent;
    let path = this.previous.follower;
    if (path.tag !== tag || path.parent !== parent) {
      path = this.previous.follower = parent.children?.get(tag) ?? this.newPath(parent, tag);
    }
    this.previous = path;

    if (path.seenIn !== this.document) {
      path.seenIn = this.document;
      this.postings.add(path.name.term);
      if ((tag & KIND_MASK) === ELEMENT) this.noteNewPath(path.name);
      this.postings.add(path.term);
    } else if (path.repeatedIn !== this.document) {
      path.repeatedIn = this.document;
      this.postings.add(path.repeated);
    }
    return path;
  }

  private newPath(parent: Path, tag: number): Path {
    let name = this.uses.get(tag);
    if (!name) this.uses.set(tag, (name = nameUse(tag)));
    const path = new Path(parent, tag, name);
    (parent.children ??= new Map()).set(tag, path);
    return path;
  }

  private noteNewPath(use: NameUse): void {
    if (use.seenIn === this.document && use.scatteredIn !== this.document) {
      use.scatteredIn = this.document;
      this.postings.add((use.scattered ??= scatteredNameTerm(use.term)));
    }
    use.seenIn = this.document;
  }

  private termsOfDirectory(uri: string): Term[] {
    const directory = uri.slice(0, uri.lastIndexOf("/") + 1);
    if (directory !== this.directory.uri) {
      const terms = directory === "" ? [] : [directoryTerm(directory, false)];
      for (let slash = uri.indexOf("/"); slash >= 0; slash = uri.indexOf("/", slash + 1)) {
        terms.push(directoryTerm(uri.slice(0, slash + 1), true));
      }
      this.directory = { uri: directory, terms };
    }
    return this.directory.terms;
  }

  private termsOfLabels(labels: Labels): Term[] {
    let terms = this.labelTerms.get(labels);
    if (terms === undefined) {
      terms = [
        ...labels.collections.map(collectionTerm),
        ...labels.permissions.map(({ role, capability }) => permissionTerm(role, capability)),
        ...(labels.quality === 0 ? [] : [facetTerm("quality")]),
        ...(labels.properties === undefined ? [] : [facetTerm("properties")]),
      ];
      this.labelTerms.set(labels, terms);
    }
    return terms;
  }
}

/** Whether a search for this JSON number's value may spell it otherwise, as for 1.50 and 1e3. */
function isRespelled({ bytes, offsets }: NodeTable, row: number): boolean {
  const end = offsets[row + 1];
  for (let at = offsets[row]; at < end; at++) {
    if (bytes[at] > NINE || (bytes[at] === POINT && bytes[end - 1] === ZERO)) return true;
  }
  return end - offsets[row] > EXACT_DIGITS;
}

function nameUse(tag: number): NameUse {
  const name = tag >> KIND_BITS;
  const step = {
    namespace: namespaceOf(name),
    local: localOf(name),
    attribute: (tag & KIND_MASK) === ATTRIBUTE,
  };
  return { step, term: nameTerm(step), seenIn: -1, scatteredIn: -1 };
}
