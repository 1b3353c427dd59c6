// The steps that put a computed string in the place of nodes.
import { createHash, randomUUID } from "node:crypto";
import { crc32 } from "node:zlib";
import { baseUri } from "../../functions/fn/accessors.ts";
import { isNCName } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { ATTRIBUTE, ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { parameterSet } from "../parameters.ts";
import type { Rewriter } from "../rewrite.ts";
import { tagOf } from "../trees.ts";
import { stringOfAll } from "../xpath.ts";
import { ONE_TO_ONE, OPTIONAL, REQUIRED, type Step, type StepDefinition } from "./step.ts";

const digest = (algorithm: string) => (text: string) => createHash(algorithm).update(text).digest("hex");

/** By algorithm and version. The first version of each is its default. */
const HASHES = new Map<string, (text: string) => string>([
  ["crc 32", (text) => crc32(text).toString(16)],
  ["md 5", digest("md5")],
  ["sha 1", digest("sha1")],
  ["sha 256", digest("sha256")],
  ["sha 384", digest("sha384")],
  ["sha 512", digest("sha512")],
]);

/** An attribute keeps its name. Any other node gives way to text. */
function writeValue(node: XNode, text: string, output: Rewriter): void {
  if (node.kind === ATTRIBUTE) output.builder.leaf(ATTRIBUTE, node.name, text, node.table.prefix(node.row));
  else output.add(text);
}

function replaceWith(step: Step, text: string): XNode {
  return step.edit(undefined, (node, output) => writeValue(node, text, output));
}

function hash(step: Step): XNode {
  const wanted = `${step.text("algorithm").trim()} ${step.text("version").trim()}`;
  const name = [...HASHES.keys()].find((each) =>
    step.given("version") ? each === wanted : each.startsWith(wanted),
  );
  const compute = HASHES.get(name ?? "");
  if (compute) return replaceWith(step, compute(step.text("value")));
  throw new CoppiceError(
    "XC0036",
    `The hash "${wanted.trim()}" is not one of ${[...HASHES.keys()].join(", ")}`,
  );
}

function makeAbsoluteUris(step: Step): XNode {
  return step.edit([ELEMENT, ATTRIBUTE], (node, output) => {
    const uri = resolveUri(
      node.stringValue().trim(),
      step.given("base-uri") ? step.uri("base-uri") : baseUri(node),
    );
    if (node.kind === ATTRIBUTE) writeValue(node, uri, output);
    else output.element(tagOf(node), node, () => output.add(uri));
  });
}

function decodeForm(step: Step): XNode {
  const text = step.text("value");
  if (!/^([^&=]+=[^&=]*(&(?!$)|$))*$/.test(text) || /%(?![\da-f]{2})/i.test(text)) {
    throw new CoppiceError("XC0037", `"${text}" is not a list of encoded names and values`);
  }
  const parameters = [...new URLSearchParams(text)].map(([name, value]) => {
    if (isNCName(name)) return { name: new QName("", name), value };
    throw new CoppiceError("XC0061", `"${name}" cannot name a parameter`);
  });
  return parameterSet(parameters);
}

export const stringSteps: StepDefinition[] = [
  {
    type: "p:string-replace",
    ...ONE_TO_ONE,
    options: { match: REQUIRED, replace: REQUIRED },
    run: (step) =>
      step.edit(undefined, (item, output) =>
        writeValue(item, stringOfAll(step.evaluate("replace", { item })), output),
      ),
  },
  {
    type: "p:make-absolute-uris",
    ...ONE_TO_ONE,
    options: { match: REQUIRED, "base-uri": OPTIONAL },
    run: makeAbsoluteUris,
  },
  {
    type: "p:hash",
    ...ONE_TO_ONE,
    parameters: "primary",
    options: { value: REQUIRED, algorithm: REQUIRED, match: REQUIRED, version: OPTIONAL },
    run: hash,
  },
  {
    type: "p:uuid",
    ...ONE_TO_ONE,
    options: { match: REQUIRED, version: "4" },
    run(step: Step): XNode {
      step.choice("version", ["4"], "XC0060");
      return replaceWith(step, randomUUID());
    },
  },
  { type: "p:www-form-urldecode", outputs: ["result"], options: { value: REQUIRED }, run: decodeForm },
  {
    type: "p:www-form-urlencode",
    ...ONE_TO_ONE,
    parameters: "primary",
    options: { match: REQUIRED },
    run: (step) =>
      replaceWith(
        step,
        String(
          new URLSearchParams(
            step.parameters().map(({ name, value }): [string, string] => [name.local, value]),
          ),
        ),
      ),
  },
];
