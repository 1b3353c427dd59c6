import { describe } from "vitest";
import { testExamples } from "../functions/examples.ts";

describe("casts", () => {
  testExamples("3.1", [
    ['xs:integer(" +12 ")', "12"],
    ['xs:integer("-0")', "0"],
    ["xs:integer(-2.9e0)", "-2"],
    ["xs:integer(1e20)", "100000000000000000000"],
    ['xs:unsignedLong("18446744073709551615")', "18446744073709551615"],
    ['xs:decimal("-.50")', "-0.5"],
    ["xs:string(1e6), xs:string(0.000001e0), xs:string(-0e0)", "1.0E6|0.000001|-0"],
    ['xs:float("0.1"), xs:float(16777217)', "0.1|1.6777216E7"],
    ['xs:boolean("1"), xs:boolean(0.0), xs:double(true())', "true|false|1"],
    ['xs:token(" a  b ")', "a b"],
    ['count(xs:NMTOKENS(" a b c"))', "3"],
    ['xs:base64Binary(xs:hexBinary("00ff"))', "AP8="],
    ['xs:dateTime("1999-12-31T24:00:00-00:00")', "2000-01-01T00:00:00Z"],
    ['xs:gMonthDay(xs:date("-0044-03-15+01:00"))', "--03-15+01:00"],
    ['xs:time(xs:dateTime("2020-02-29T10:11:12.500"))', "10:11:12.5"],
    ['xs:duration("P14MT36H")', "P1Y2M1DT12H"],
    ['xs:yearMonthDuration(xs:duration("-P3D"))', "P0M"],
    ['namespace-uri-from-QName(xs:QName("xs:int"))', "http://www.w3.org/2001/XMLSchema"],
    ['"2021-02-29" castable as xs:date, "1e" castable as xs:double', "false|false"],
    ['xs:integer("1.0")', "error FORG0001"],
    ["xs:byte(128)", "error FORG0001"],
    ['xs:base64Binary("AP9=")', "error FORG0001"],
    ['xs:time("24:00:01")', "error FORG0001"],
    ['xs:dayTimeDuration("P1M")', "error FORG0001"],
    ['xs:dateTimeStamp(xs:date("2020-01-01"))', "error FORG0001"],
    ["xs:integer(1e0 div 0)", "error FOCA0002"],
    ['xs:date("100000000-01-01")', "error FODT0001"],
    ['xs:duration("P99999999999999999Y")', "error FODT0002"],
    ['xs:QName("unbound:a")', "error FONS0004"],
    ["xs:date(1)", "error XPTY0004"],
  ]);
});

describe("arithmetic", () => {
  testExamples("3.1", [
    ["9007199254740991 + 2", "9007199254740993"],
    ["0.1 + 0.2, 0.1e0 + 0.2", "0.3|0.30000000000000004"],
    ["1 div 3, 1 div 8, 6 div 2", "0.333333333333333333|0.125|3"],
    ["-7 idiv 2, -7 mod 2, 7.5 mod 2, 7.5e0 idiv 2", "-3|-1|1.5|3"],
    ["(xs:float(1) + 1.5) instance of xs:float", "true"],
    ["(<a>2</a> * 3) instance of xs:double", "true"],
    ['xs:date("2020-01-31") + xs:yearMonthDuration("P1M")', "2020-02-29"],
    ['xs:time("23:30:00Z") + xs:dayTimeDuration("PT1H")', "00:30:00Z"],
    ['xs:dateTime("2020-01-01T00:00:00Z") - xs:dayTimeDuration("PT0.001S")', "2019-12-31T23:59:59.999Z"],
    ['xs:date("2020-03-01Z") - xs:date("2020-02-01+01:00")', "P29DT1H"],
    ['xs:yearMonthDuration("P1Y") * 1.3, xs:dayTimeDuration("PT1H") div 8', "P1Y4M|PT7M30S"],
    ['xs:dayTimeDuration("P1D") div xs:dayTimeDuration("PT16H")', "1.5"],
    ["1 div 0", "error FOAR0001"],
    ["1.5 mod 0", "error FOAR0001"],
    ['xs:double("NaN") idiv 1', "error FOAR0002"],
    ['"1" + 1', "error XPTY0004"],
    ['xs:duration("P1D") * 2', "error XPTY0004"],
    ['xs:dayTimeDuration("P1D") div 0', "error FODT0002"],
    ['xs:date("2020-01-01") + xs:yearMonthDuration("P999999999Y")', "error FODT0001"],
  ]);
});

describe("comparisons", () => {
  testExamples("3.1", [
    ["9007199254740993 eq 9007199254740992, 1 eq 1.0, xs:float(0.1) eq 0.1e0", "false|true|false"],
    ["<a>10</a> > 9, <a>10</a> > <b>9</b>", "true|false"],
    ['<a>2020-01-01T01:00:00+01:00</a> = xs:dateTime("2020-01-01T00:00:00Z")', "true"],
    ['xs:yearMonthDuration("P0M") eq xs:dayTimeDuration("PT0S")', "true"],
    ['xs:double("NaN") ne xs:double("NaN")', "true"],
    ['"a" lt "B"', "false"],
    ['xquery version "1.0-ml"; "a" lt "B"', "true"],
    ['deep-equal(<a x="1" y="2">t<!--c--></a>, <a y="2" x="1">t</a>)', "true"],
    ['deep-equal(map { 1: [xs:double("NaN")] }, map { 1.0: [xs:float("NaN")] })', "true"],
    ["deep-equal(<a><b/></a>, <a><c/></a>)", "false"],
    ['map:size(map { 1: 0, "1": 0, 0.1: 0, 0.1e0: 0 })', "4"],
    ['1 eq "1"', "error XPTY0004"],
    ['xs:gYear("2020") lt xs:gYear("2021")', "error XPTY0004"],
    ["<a>x</a> = 1", "error FORG0001"],
    ['boolean(("a", "b"))', "error FORG0006"],
  ]);
});

describe("types", () => {
  testExamples("3.1", [
    ["xs:byte(1) instance of xs:numeric, 1.0 instance of xs:integer", "true|false"],
    ["document { <!--c-->, <a/> } instance of document-node(element(a))", "true"],
    ["map { 1: 2 } instance of function(xs:integer) as xs:integer?", "true"],
    ["map { 1: 2 } instance of function(xs:integer) as xs:integer", "false"],
    ["[(1, 2)] instance of array(xs:integer+), [(1, 2)] instance of array(xs:integer)", "true|false"],
    ["abs#1 instance of function(xs:integer) as item()*", "true"],
    ["function($x as xs:date) { $x instance of xs:date }(<a>2020-01-01</a>)", "true"],
    [
      "function($f as function(xs:double) as item()) { $f(1) }(function($x) { $x instance of xs:double })",
      "true",
    ],
    ["function($x as xs:unsignedLong) { $x }(1)", "error XPTY0004"],
    ["function($x as xs:QName) { $x }(<a>b</a>)", "error XPTY0117"],
    ["data(map {})", "error FOTY0013"],
  ]);
});

describe("MarkLogic's values", () => {
  const prolog = `
    declare variable $a := map:new((map:entry("k", ("x", "y")), map:entry("l", "z")));
    declare variable $b := map:new((map:entry("k", "y"), map:entry("x", "w")));
    declare function local:show($map as map:map) {
      for $key in map:keys($map) order by $key return $key || "=" || string-join(map:get($map, $key), ",")
    };`;
  testExamples(
    "1.0-ml",
    [
      ["local:show($a + $b)", "k=x,y|l=z|x=w"],
      ["local:show($a * $b)", "k=y"],
      ["local:show($a - $b)", "k=x|l=z"],
      ["local:show(-$a)", "x=k|y=k|z=l"],
      ["local:show($a div $b)", "k=w"],
      ['local:show(object-node { "n": "1" })', "n=1"],
      ['boolean(("a", "b")), boolean($a)', "true|true"],
      ["data(number-node { 1.5 }) instance of xs:decimal, count(data(null-node {}))", "true|0"],
      ["data(array-node { 1 }) instance of json:array", "true"],
      ['deep-equal(object-node { "a": 1, "b": 2 }, object-node { "b": 2, "a": 1 })', "true"],
      ['deep-equal(object-node { "a": 1 }, object-node { "b": 1 })', "false"],
      ["function($id as xs:unsignedLong) { $id }(7)", "7"],
    ],
    prolog,
  );
});
