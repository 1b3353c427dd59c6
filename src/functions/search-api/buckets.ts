// Named ranges of a range constraint's values.
import { add } from "../../model/arithmetic.ts";
import { type DateTime, dateTimeAt } from "../../model/atomic/date-time.ts";
import type { AtomicType } from "../../model/atomic/types.ts";
import { cast, castText, tryCast } from "../../model/cast.ts";
import type { Atomic } from "../../model/item.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { invalid, type Tag } from "./tag.ts";
import { rangeTypeOf } from "./targets.ts";

interface Bucket {
  readonly name: string;
  readonly label: string;
  /** It holds the values from `low` up to, but not including, `high`. */
  readonly low?: Atomic;
  readonly high?: Atomic;
}

const ANCHORS: Readonly<Record<string, (now: DateTime) => DateTime>> = {
  now: (now) => now,
  "start-of-day": (now) => now.as("xs:date").as("xs:dateTime"),
  "start-of-month": (now) => now.as("xs:gYearMonth").as("xs:dateTime"),
  "start-of-year": (now) => now.as("xs:gYear").as("xs:dateTime"),
};

export function bucketsOf(context: CallContext, range: Tag): Bucket[] {
  const buckets = range.all("bucket", "computed-bucket");
  const type = (buckets.length > 0 ? rangeTypeOf(context, range) : "xs:string") as AtomicType;
  return buckets.map((bucket) => {
    const bound = (side: string): Atomic | undefined => {
      const text = bucket.get(side);
      if (text === undefined) return undefined;
      if (bucket.name === "bucket") return castText(text, type);
      return cast(moment(context, bucket.get(`${side}-anchor`) ?? bucket.require("anchor"), text), type);
    };
    const name = bucket.require("name");
    return { name, label: bucket.text.trim() || name, low: bound("ge"), high: bound("lt") };
  });
}

function moment({ now }: CallContext, anchor: string, offset: string): Atomic {
  if (!Object.hasOwn(ANCHORS, anchor)) {
    throw invalid(`A bucket's anchor is one of ${Object.keys(ANCHORS).join(", ")}, not ${quote(anchor)}`);
  }
  const duration = tryCast(offset, "xs:duration");
  if (duration === undefined) throw invalid(`A computed bucket's bound is a duration, not ${quote(offset)}`);
  const months = add(ANCHORS[anchor](dateTimeAt(now)), cast(duration, "xs:yearMonthDuration"));
  return add(months, cast(duration, "xs:dayTimeDuration"));
}
