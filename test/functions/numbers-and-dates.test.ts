import { describe } from "vitest";
import { testExamples } from "./examples.ts";

describe("numbers", () => {
  testExamples("3.1", [
    ["abs(-1.5), abs(xs:byte(-128)), abs(-0e0)", "1.5|128|0"],
    ["floor(-1.5), ceiling(-1.5), ceiling(-0.5e0)", "-2|-1|-0"],
    ["round(2.5), round(-2.5), round(1250, -2), round(1.005e0, 2)", "3|-2|1300|1"],
    [
      "round-half-to-even(2.5), round-half-to-even(0.135, 2), round-half-to-even(7, -999999999999)",
      "2|0.14|0",
    ],
    ['number("x"), number(<a> 1e2 </a>)', "NaN|100"],
    ["sum(()), sum((1, 2.5)), sum((1, <a>2</a>, 0.5))", "0|3.5|3.5"],
    ['avg((xs:dayTimeDuration("PT1H"), xs:dayTimeDuration("PT2H")))', "PT1H30M"],
    ["max((3, 2e0)) instance of xs:double, min((<a>10</a>, <a>9</a>))", "true|9"],
    ['max((1, xs:double("NaN"), 2)), min(("b", "a"))', "NaN|a"],
    ["math:pow(2, 10), math:pow(1, 0e0 div 0), count(math:sqrt(()))", "1024|1|0"],
    ["random-number-generator(7)?number eq random-number-generator(7)?number", "true"],
    ["random-number-generator(7) ! (?number eq ?next()?number)", "false"],
    ["random-number-generator(7)?permute(1 to 50) ! 1 => sum()", "50"],
    ["deep-equal(sort(random-number-generator()?permute(1 to 50)), 1 to 50)", "true"],
    ['sum((1, "2"))', "error FORG0006"],
    ['max(xs:QName("a"))', "error FORG0006"],
  ]);
});

describe("MarkLogic's math", () => {
  testExamples("1.0-ml", [
    ["math:sqrt((4, 9)), math:fmod(7, 4)", "2|3|3"],
    ["math:frexp(48), math:ldexp(0.75, 6), math:modf(-2.25)", "0.75|6|48|-0.25|-2"],
    ["math:variance((2, 4, 6)), math:stddev-p((1, 5)), count(math:stddev(1))", "4|2|0"],
    ["math:median((9, 1, 4, 2)), math:percentile(1 to 10, (0.25, 1))", "3|3|10"],
    ["math:correlation((1 to 4) ! array-node { ., -3 * . })", "-1"],
  ]);
});

describe("dates", () => {
  testExamples("3.1", [
    [
      'xs:dateTime("2021-03-04T05:06:07.5+01:30") ! (year-from-dateTime(.), seconds-from-dateTime(.))',
      "2021|7.5",
    ],
    ['timezone-from-time(xs:time("05:06:07-01:30"))', "-PT1H30M"],
    ['xs:duration("-P14MT50H") ! (months-from-duration(.), days-from-duration(.))', "-2|-2"],
    ['adjust-date-to-timezone(xs:date("2021-03-04Z"), xs:dayTimeDuration("-PT1H"))', "2021-03-03-01:00"],
    ['adjust-time-to-timezone(xs:time("05:00:00Z"), ())', "05:00:00"],
    ['dateTime(xs:date("2021-03-04"), xs:time("05:06:07Z"))', "2021-03-04T05:06:07Z"],
    ["dateTime(current-date(), current-time()) eq current-dateTime()", "true"],
    ["timezone-from-date(current-date()) eq implicit-timezone()", "true"],
    ['parse-ietf-date("Thu, 4 Mar 2021 05:06:07 +0130")', "2021-03-04T05:06:07+01:30"],
    ['parse-ietf-date("mar 4 5:06 PST 97")', "1997-03-04T05:06:00-08:00"],
    ['adjust-time-to-timezone(xs:time("05:00:00"), xs:dayTimeDuration("PT15H"))', "error FODT0003"],
    ['dateTime(xs:date("2021-03-04Z"), xs:time("05:06:07+01:00"))', "error FORG0008"],
    ['parse-ietf-date("30 Feb 2021 05:06")', "error FORG0010"],
  ]);
});

describe("formatting", () => {
  const prolog = `declare decimal-format euro decimal-separator = "," grouping-separator = ".";
     declare variable $moment := xs:dateTime("2021-01-03T17:06:07.789+01:00");`;
  testExamples(
    "3.1",
    [
      ['format-number(-1234567.891, "#,##0.00")', "-1,234,567.89"],
      ['format-number(1234567, "##,##,##0")', "12,34,567"],
      ['format-number(-0.125, "0.0%;(0.0%)")', "(12.5%)"],
      ['format-number(0.00456, "0.0e00")', "4.6e-03"],
      ['format-number(1234.5, "#.##0,00 €", "euro")', "1.234,50 €"],
      [
        '("I", "a", "w", "Ww;o", "00000", "1;o", "١") ! format-integer(42, .)',
        "XLII|ap|forty-two|Forty-Second|00042|42nd|٤٢",
      ],
      ['format-integer(2103, "w")', "two thousand one hundred and three"],
      ['format-dateTime($moment, "[FNn], [D1o] [MNn,*-3] [Y01]")', "Sunday, 3rd Jan 21"],
      ['format-dateTime($moment, "[h]:[m].[f01] [PN] [z] [[[W]]]")', "5:06.78 PM GMT+01:00 [53]"],
      ['format-dateTime($moment, "[MNn] [H01] [ZN]", "sv", (), "America/Chicago")', "Januari 10 CST"],
      ['format-dateTime($moment, "[Dwo]", "sv", "AH", ())', "[Language: en][Calendar: AD]third"],
      ['format-number(1, "0#")', "error FODF1310"],
      ['format-number(1, "0", "missing")', "error FODF1280"],
      ['format-integer(1, "0,")', "error FODF1310"],
      ['format-date(current-date(), "[H]")', "error FOFD1350"],
      ['format-date(current-date(), "[Y")', "error FOFD1340"],
      ['format-date(current-date(), "[Y,999999999]")', "error FOFD1340"],
    ],
    prolog,
  );
});
