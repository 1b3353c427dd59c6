import { describe } from "vitest";
import { testExamples } from "./examples.ts";

const TYPED = `parse-xml('<!DOCTYPE r [<!ATTLIST e key ID #IMPLIED to IDREFS #IMPLIED>]><r><e key="a"/><e to="b a"/></r>')`;

describe("nodes", () => {
  testExamples("3.1", [
    [
      '<p:a xmlns:p="urn:p"/> ! (name(), local-name(), namespace-uri(), node-name(), nilled())',
      "p:a|a|urn:p|p:a|false",
    ],
    ["name(<?go?>), count(node-name(<!--c-->)), name(())", "go|0|"],
    ["<a><b>1</b></a>/b ! (string(), data(), name(root()), has-children())", "1|1|a|true"],
    ['base-uri(<a xml:base="http://h/x/"><b xml:base="y"/></a>/b)', "http://h/x/y"],
    ['<a xml:lang="en-GB"><b/></a>/b ! (lang("EN"), lang("e"))', "true|false"],
    ['path(document { <a><b/><b c="1"/></a> }//@c)', "/Q{}a[1]/Q{}b[2]/@c"],
    ["<a><b><c/></b><d/></a> ! (outermost((.//*, b)), innermost((.//*, .))) ! name()", "b|d|c|d"],
    ["<a><b/></a> ! (generate-id() eq generate-id(b/..), generate-id() eq generate-id(b))", "true|false"],
    ['id("y x", document { <r><a xml:id="x"/><b xml:id="y"/></r> }) ! name()', "a|b"],
    [`${TYPED} ! (id("a"), idref("a"))`, '<e key="a"/>|to="b a"'],
    ['id("x", <a/>)', "error FODC0001"],
    [
      'let $d := document { <r>{ (1 to 30000) ! <e xml:id="e{ . }"/> }</r> } return count((1 to 30000) ! id("e" || ., $d))',
      "30000",
    ],
    ["count(distinct-values(<r>{ (1 to 50000) ! <e/> }</r>/e ! path()))", "50000"],
  ]);
  testExamples("1.0-ml", [
    ["<r>{ (1 to 99) ! (<a/>, <b/>) }<c/></r>/(b[70], c) ! xdmp:path(.)", "/r/b[70]|/r/c"],
    ['<a><b><c d="1"/></b><b>t</b></a> ! (.//@d, .//text()) ! xdmp:path(.)', "/a/b[1]/c/@d|/a/b[2]/text()"],
    ['xdmp:path(xdmp:unquote(\'{"a": {"b": 1}}\')/a/b)', "/a/b"],
    ["xdmp:node-kind(<a/>), xdmp:node-kind(array-node {}), count(xdmp:node-uri(<a/>))", "element|array|0"],
    ["<a><b/></a> ! count(distinct-nodes((b, ., b)))", "2"],
  ]);
});

describe("QNames", () => {
  testExamples("3.1", [
    [
      'QName("urn:p", "p:a") ! (prefix-from-QName(.), local-name-from-QName(.), namespace-uri-from-QName(.))',
      "p|a|urn:p",
    ],
    ['QName("", "p:a")', "error FOCA0002"],
    ['resolve-QName("a", <x xmlns="urn:d"/>) eq QName("urn:d", "a")', "true"],
    ['resolve-QName("q:a", <x/>)', "error FONS0004"],
    ['<x xmlns:p="urn:p"/> ! (sort(in-scope-prefixes(.)), namespace-uri-for-prefix("p", .))', "p|xml|urn:p"],
  ]);
  testExamples("1.0-ml", [
    ['(QName("urn:p", "p:a"), QName("", "b")) ! xdmp:key-from-QName(.)', "{urn:p}a|b"],
    ['xdmp:QName-from-key("{urn:p}a") eq QName("urn:p", "a")', "true"],
    ['xdmp:QName-from-key("{a")', "error XDMP-ARG"],
  ]);
});
