import { expect, test } from "vitest";
import { parseDocument } from "../../src/formats/parse.ts";
import { parseParameter } from "../../src/formats/serialize/parameters.ts";
import { serialize } from "../../src/formats/serialize/serialize.ts";
import { XArray } from "../../src/model/array.ts";
import { Double } from "../../src/model/atomic/numbers.ts";
import type { CoppiceError } from "../../src/model/errors.ts";
import type { Sequence } from "../../src/model/item.ts";
import { XMap } from "../../src/model/map.ts";

const xml = (text: string) => parseDocument(text, "xml");
const map = XMap.from([["a/b", [new XArray([[1], [], [new Double(2)], [xml("<c/>")]])]]]);
const PAGE =
  '<html><head><script>a &lt; b</script></head><body><br/><p/><input checked="checked" src="å"/></body></html>';

test.each<[string, Sequence, string]>([
  ["", [1, "<", xml("<a/>"), new XArray([[2], [3]])], "1 &lt;<a/>2 3"],
  ["item-separator=|", [1, xml("<a/>")], "1|<a/>"],
  ["", xml('<a xmlns="u" xmlns:p="v"><b/></a>').children()[0].children(), '<b xmlns:p="v" xmlns="u"/>'],
  [
    "indent=yes",
    [xml("<a> <b><c/></b><p>x<i><j/></i></p></a>")],
    "<a>\n  <b>\n    <c/>\n  </b>\n  <p>x<i><j/></i></p>\n</a>",
  ],
  [
    "indent=yes suppress-indentation=b",
    [xml('<a><b><c/></b><d xml:space="preserve"><c/></d></a>')],
    '<a>\n  <b><c/></b>\n  <d xml:space="preserve"><c/></d>\n</a>',
  ],
  [
    "standalone=yes doctype-system=a.dtd",
    [xml("<a/>")],
    '<?xml version="1.0" encoding="UTF-8" standalone="yes"?><!DOCTYPE a SYSTEM "a.dtd"><a/>',
  ],
  [
    "encoding=US-ASCII cdata-section-elements=a",
    [xml('<a b="å">&lt;å</a>')],
    '<a b="&#xE5;"><![CDATA[<]]>&#xE5;</a>',
  ],
  ["method=text normalization-form=NFD", [xml("<a>&lt;<b>å</b></a>")], "<a\u030a"],
  ["method=json", [map], '{"a\\/b":[1,null,2,"<c\\/>"]}'],
  [
    "method=json indent=yes",
    [parseDocument('{"a":[1.50],"b":{}}', "json")],
    '{\n  "a": [\n    1.50\n  ],\n  "b": {}\n}',
  ],
  ["method=adaptive", [map, 'a"', true], 'map{"a/b":[1,(),2.0e0,<c/>]}\n"a"""\ntrue()'],
  [
    "method=html",
    [xml(PAGE)],
    '<!DOCTYPE html><html><head><meta http-equiv="Content-Type" content="text/html; charset=UTF-8"><script>a < b</script></head><body><br><p></p><input checked src="%C3%A5"></body></html>',
  ],
  [
    "method=xhtml html-version=5",
    [xml('<h:p xmlns:h="http://www.w3.org/1999/xhtml"><h:br/><h:b/></h:p>')],
    '<p xmlns="http://www.w3.org/1999/xhtml"><br /><b></b></p>',
  ],
  ["", [map], "SENR0001"],
  ["method=json", [1, 2], "SERE0023"],
  ["method=json", [new Double(NaN)], "SERE0020"],
  ["encoding=US-ASCII", [xml("<å/>")], "SERE0008"],
  ["standalone=no omit-xml-declaration=yes", [xml("<a/>")], "SEPM0009"],
  ["indent=maybe", [], "SEPM0016"],
  ["colour=red", [], "SEPM0017"],
])("case %#: %s", (settings, items, expected) => {
  let actual: string;
  try {
    const pairs = settings
      .split(" ")
      .filter(Boolean)
      .map((setting) => setting.split("="));
    actual = serialize(
      items,
      Object.assign({}, ...pairs.map(([name, value]) => parseParameter(name, value, () => undefined))),
    );
  } catch (error) {
    actual = (error as CoppiceError).code;
  }
  expect(actual).toBe(expected);
});
