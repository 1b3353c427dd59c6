import type { Reference } from "./reference.ts";
import { stringOf } from "../model/atomize.ts";
import type { Sequence } from "../model/item.ts";
import { MarkLogicValue } from "../model/marklogic-values.ts";
import { requireListedOptions } from "../model/options.ts";

export type OrderKey = "score" | "fitness" | "confidence" | "quality" | "document" | Reference;

/** A cts:order. With no key, it is cts:unordered(). */
export class Order extends MarkLogicValue {
  readonly key: OrderKey | undefined;
  readonly descending: boolean;

  constructor(key?: OrderKey, descending = false) {
    super();
    this.key = key;
    this.descending = descending;
  }

  get type(): string {
    return "cts:order";
  }

  toString(): string {
    if (this.key === undefined) return "cts:unordered()";
    const direction = this.descending ? '"descending"' : '"ascending"';
    return typeof this.key === "string"
      ? `cts:${this.key}-order(${direction})`
      : `cts:index-order(${String(this.key)}, ${direction})`;
  }
}

const SCORINGS = ["logtfidf", "logtf", "simple", "random", "zero"] as const;

export interface SearchOptions {
  readonly scoring: (typeof SCORINGS)[number];
  readonly qualityWeight: number;
  readonly orders: readonly Order[];
  /** What "unfiltered" means here: the search is still exact. */
  readonly onePerDocument: boolean;
  /** Only documents whose content is of this kind. */
  readonly format?: string;
}

const BY_RELEVANCE = [new Order("score", true)];
const KNOWN = new RegExp(
  `^(?:(?:un)?(?:filtered|checked|faceted)|too-many-positions-error|format-(?:xml|json|text|binary)|score-(?:${SCORINGS.join("|")}))$`,
);

export function searchOptions(given: Sequence = [], qualityWeight = 1): SearchOptions {
  const orders = given.filter((option) => option instanceof Order);
  const names = given.filter((option) => !(option instanceof Order)).map(stringOf);
  requireListedOptions("A search", names, KNOWN);
  return {
    scoring: SCORINGS.find((scoring) => names.includes(`score-${scoring}`)) ?? "logtfidf",
    qualityWeight,
    orders: orders.length === 0 ? BY_RELEVANCE : orders.filter(({ key }) => key !== undefined),
    onePerDocument: names.includes("unfiltered"),
    format: names.find((name) => name.startsWith("format-"))?.slice("format-".length),
  };
}
