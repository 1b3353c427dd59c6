// Scores come from the indexes alone, so that documents can be ranked before any is read.
import type { Snapshot } from "../database/snapshot.ts";
import { StoredDocument } from "../database/stored-block.ts";
import { type Bitmap, countBits, intersect, nextBit } from "../index/bitmap.ts";
import type { Query } from "../index/query.ts";
import { toTermQuery } from "../index/resolve.ts";
import { FREQUENCIES } from "../index/word-terms.ts";
import type { ScoreTerm } from "./matcher.ts";
import type { SearchOptions } from "./options.ts";

/** What a term of weight 1 adds, before its frequencies count. */
const UNIT = 2048;
const HAS_QUALITY: Query = { kind: "facet", facet: "quality" };

/** The scores of the candidates of one stand. */
export class StandScores {
  /** What they all have. */
  base = 0;
  /** By document number. Absent while they are all alike. */
  extra: Int32Array | undefined = undefined;
  private readonly candidates: Bitmap;
  private readonly count: number;

  constructor(candidates: Bitmap) {
    this.candidates = candidates;
    this.count = countBits(candidates);
  }

  of(number: number): number {
    return this.base + (this.extra?.[number] ?? 0);
  }

  /** Returns false if none of the documents is a candidate. */
  add(documents: Bitmap | undefined, points: number | ((number: number) => number)): boolean {
    const scoring = documents && intersect(documents, this.candidates);
    if (!scoring) return false;
    if (typeof points === "number" && countBits(scoring) === this.count) {
      this.base += Math.round(points);
      return true;
    }
    const extra = (this.extra ??= new Int32Array(32 * scoring.length));
    for (let number = -1; (number = nextBit(scoring, number + 1)) >= 0;) {
      extra[number] += Math.round(typeof points === "number" ? points : points(number));
    }
    return true;
  }
}

/** `candidates` has a bitmap for each stand that has any. */
export function scoreCandidates(
  snapshot: Snapshot,
  candidates: readonly (Bitmap | undefined)[],
  terms: readonly ScoreTerm[],
  { scoring, qualityWeight }: SearchOptions,
): (StandScores | undefined)[] {
  const scores = candidates.map((documents) => documents && new StandScores(documents));
  if (scoring === "zero") return scores;
  if (scoring !== "random") for (const term of terms) addTerm(snapshot, scores, term, scoring);
  scores.forEach((stand, index) => {
    if (scoring === "random") stand?.add(candidates[index]?.slice(), () => Math.random() * 2 ** 20);
    const quality = (number: number): number =>
      new StoredDocument(snapshot.view(index), number).metadata.quality;
    stand?.add(
      snapshot.matching(HAS_QUALITY, index, "possible"),
      (number) => qualityWeight * quality(number),
    );
  });
  return scores;
}

/** Adds weight × (1 + log of the term's frequency) × log of its rarity. */
function addTerm(
  snapshot: Snapshot,
  scores: readonly (StandScores | undefined)[],
  { weight, query, repeated }: ScoreTerm,
  scoring: SearchOptions["scoring"],
): void {
  const present = toTermQuery(query, "possible");
  const having = scores.map((_, index) => snapshot.matches(present, index));
  const count = having.reduce((sum, documents) => sum + (documents ? countBits(documents) : 0), 0);
  const points =
    UNIT *
    Math.max(-16, Math.min(64, weight)) *
    (scoring === "logtfidf" ? Math.log(1 + snapshot.documentCount / count) : 1);
  scores.forEach((stand, index) => {
    if (!stand?.add(having[index], points) || !repeated || scoring === "simple") return;
    FREQUENCIES.every((frequency, level) => {
      const gain = Math.log(frequency / (FREQUENCIES[level - 1] ?? 1));
      return stand.add(snapshot.matching(repeated(frequency), index, "possible"), points * gain);
    });
  });
}
