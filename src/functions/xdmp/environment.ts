import { dayTimeDuration, type Duration } from "../../model/atomic/duration.ts";
import type { Sequence } from "../../model/item.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { elementOf } from "../../model/nodes/outline.ts";

const METERS_NAMESPACE = "http://marklogic.com/xdmp/query-meters";
const NANOSECONDS_PER_MILLISECOND = 1e6;
const PLATFORMS: Readonly<Partial<Record<NodeJS.Platform, string>>> = {
  darwin: "macosx",
  sunos: "solaris",
  win32: "winnt",
};

export const MARKLOGIC_VERSION = "10.0-1";
/** The same, as a number that clients compare. */
export const EFFECTIVE_VERSION = 10_000_100;

export const environmentFunctions = [
  builtin({
    signature: "xdmp:version() as xs:string",
    effects: [],
    doc: "Returns the MarkLogic release whose behaviour coppice follows, for programs that test it.",
    run: () => MARKLOGIC_VERSION,
  }),
  builtin({
    signature: "xdmp:effective-version() as xs:unsignedLong",
    effects: [],
    doc: "Returns that release as a number, with two digits for each part after the first.",
    run: () => EFFECTIVE_VERSION,
  }),
  builtin({
    signature: "xdmp:xquery-version() as xs:string",
    effects: [],
    doc: "Returns the dialect of the calling module, such as 1.0-ml or 3.1.",
    run: (context) => context.dialect,
  }),
  builtin({
    signature: "xdmp:platform() as xs:string",
    effects: [],
    doc: "Names the operating system as MarkLogic does: linux, macosx, winnt or solaris.",
    run: () => PLATFORMS[process.platform] ?? process.platform,
  }),
  builtin({
    signature: "xdmp:architecture() as xs:string",
    effects: [],
    doc: "Names the kind of processor, such as x86_64 or arm64.",
    run: () => (process.arch === "x64" ? "x86_64" : process.arch),
  }),
  builtin({
    signature: "xdmp:product-edition() as xs:string",
    effects: [],
    doc: 'Returns "coppice", which has no editions.',
    run: () => "coppice",
  }),
  builtin({
    signature: "xdmp:elapsed-time() as xs:dayTimeDuration",
    // Programs time their own work with it, so it must stay where it is written.
    effects: ["side-effect"],
    doc: "Returns the time since the statement began, to the millisecond.",
    run: elapsedTime,
  }),
  builtin({
    signature: "xdmp:query-meters() as element()",
    javascript: false,
    effects: ["side-effect"],
    doc: "Returns a qm:query-meters element, whose only meter is elapsed-time.",
    run: (context) =>
      elementOf(["query-meters", [["elapsed-time", String(elapsedTime(context))]]], METERS_NAMESPACE, "qm"),
  }),
  builtin({
    signature: "xdmp:sleep($milliseconds as xs:unsignedInt) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Waits for that many milliseconds. A task keeps its slot meanwhile.",
    run: (context, milliseconds: number) => context.services.sleep(milliseconds),
  }),
  builtin({
    signature: "xdmp:eager($items as item()*) as item()*",
    effects: ["side-effect"],
    doc: "Returns $items, evaluated in full where the call is written.",
    run: (_, items: Sequence) => items,
  }),
  builtin({
    signature: "xdmp:lazy($items as item()*) as item()*",
    effects: [],
    doc: "Returns $items, and leaves it to the compiler when to evaluate them.",
    run: (_, items: Sequence) => items,
  }),
];

function elapsedTime({ now }: CallContext): Duration {
  return dayTimeDuration(BigInt(Math.round(Math.max(Date.now() - now, 0) * NANOSECONDS_PER_MILLISECOND)));
}
