import { DATE_FUNCTIONS } from "./dates.ts";
import { NODE_FUNCTIONS } from "./nodes.ts";

const S = "as xs:string";
const A = "as xs:anyAtomicType";
const DURATION = "$duration as xs:dayTimeDuration?";

/** The most used functions of FunctX, which MarkLogic ships. They are written from their descriptions. */
const FUNCTIONS: Readonly<Record<string, string>> = {
  [`trim($text ${S}?) ${S}`]: `functx:left-trim(functx:right-trim($text))`,
  [`left-trim($text ${S}?) ${S}`]: String.raw`substring($text, string-length(tokenize($text, "\S")[1]) + 1)`,
  [`right-trim($text ${S}?) ${S}`]: String.raw`substring($text, 1, string-length($text) - string-length(tokenize($text, "\S")[last()]))`,
  [`all-whitespace($text ${S}?) as xs:boolean`]: `not(normalize-space($text))`,
  [`capitalize-first($text ${S}?) ${S}?`]: `upper-case(substring($text, 1, 1)) || substring($text, 2)`,
  [`escape-for-regex($text ${S}?) ${S}`]: String.raw`replace($text, "[-.\\|^$?*+(){}\[\]]", "\\$0")`,
  [`contains-case-insensitive($text ${S}?, $part ${S}) as xs:boolean?`]: `contains(lower-case($text), lower-case($part))`,
  [`contains-any-of($text ${S}?, $parts ${S}*) as xs:boolean`]: `exists($parts[contains($text, .)])`,
  [`substring-after-last($text ${S}?, $mark ${S}) ${S}`]: `string(tokenize($text, $mark, "q")[last()])`,
  [`substring-before-last($text ${S}?, $mark ${S}) ${S}`]: `string-join(tokenize($text, $mark, "q")[position() < last()], $mark)`,
  [`substring-after-if-contains($text ${S}?, $mark ${S}) ${S}?`]: `$text ! (.[not(contains(., $mark))], substring-after(., $mark))[1]`,
  [`substring-before-if-contains($text ${S}?, $mark ${S}) ${S}?`]: `$text ! (.[not(contains(., $mark))], substring-before(., $mark))[1]`,
  [`index-of-string-first($text ${S}?, $part ${S}) as xs:integer?`]: `$text[contains(., $part)] ! (1 + string-length(substring-before(., $part)))`,
  [`repeat-string($text ${S}?, $count as xs:integer) ${S}`]: `string-join((1 to $count) ! $text)`,
  [`reverse-string($text ${S}?) ${S}`]: `string-join(reverse(functx:chars($text)))`,
  [`chars($text ${S}?) ${S}*`]: `string-to-codepoints($text) ! codepoints-to-string(.)`,
  [`lines($text ${S}?) ${S}*`]: String.raw`tokenize($text, "\r\n|\n\r|\r|\n")`,
  [`pad-string-to-length($text ${S}?, $pad ${S}, $length as xs:integer) ${S}`]: `substring($text || functx:repeat-string($pad, $length), 1, $length)`,
  [`pad-integer-to-length($number ${A}?, $length as xs:integer) ${S}`]: `
    let $missing := $length - string-length(string($number))
    return if ($missing >= 0) then functx:repeat-string("0", $missing) || $number else error(xs:QName("functx:Integer_Longer_Than_Length"))`,
  [`replace-multi($text ${S}?, $patterns ${S}*, $replacements ${S}*) ${S}?`]: `
    fold-left(1 to count($patterns), $text, function ($done, $at) { replace($done, $patterns[$at], string($replacements[$at])) })`,
  [`word-count($text ${S}?) as xs:integer`]: String.raw`count(tokenize($text, "\W+")[.])`,
  [`number-of-matches($text ${S}?, $pattern ${S}) as xs:integer`]: `count(analyze-string($text, $pattern)/*:match)`,
  [`substring-before-match($text ${S}?, $pattern ${S}) ${S}?`]: `head(tokenize($text, $pattern))`,
  [`index-of-string($text ${S}?, $part ${S}) as xs:integer*`]: `
    fold-left(tokenize($text, $part, "q")[position() < last()], (), function ($found, $gap) {
      $found, ($found[last()] + string-length($part), 1)[1] + string-length($gap)
    })`,
  [`index-of-string-last($text ${S}?, $part ${S}) as xs:integer?`]: `functx:index-of-string($text, $part)[last()]`,
  [`insert-string($text ${S}?, $part ${S}?, $at as xs:integer) ${S}`]: `substring($text, 1, $at - 1) || $part || substring($text, $at)`,
  [`camel-case-to-words($text ${S}?, $mark ${S}) ${S}`]: String.raw`substring($text, 1, 1) || replace(substring($text, 2), "\p{Lu}", $mark || "$0")`,
  [`words-to-camel-case($text ${S}?) ${S}`]: `string-join((head(tokenize($text)), tail(tokenize($text)) ! functx:capitalize-first(.)))`,
  [`between-inclusive($value ${A}?, $least ${A}, $most ${A}) as xs:boolean`]: `$least <= $value and $value <= $most`,
  [`between-exclusive($value ${A}?, $least ${A}, $most ${A}) as xs:boolean`]: `$least < $value and $value < $most`,
  [`are-distinct-values($values ${A}*) as xs:boolean`]: `count($values) = count(distinct-values($values))`,
  [`non-distinct-values($values ${A}*) ${A}*`]: `for $value in $values group by $key := $value where count($value) > 1 return $value[1]`,
  [`sort-as-numeric($items as item()*) as item()*`]: `sort($items, (), number#1)`,
  [`sort-case-insensitive($items as item()*) as item()*`]: `sort($items, (), upper-case#1)`,
  [`is-a-number($value ${A}?) as xs:boolean`]: `number($value) = number($value)`,
  [`if-absent($items as item()*, $fallback as item()*) as item()*`]: `if (empty($items)) then $fallback else $items`,
  [`if-empty($item as item()?, $fallback as item()*) as item()*`]: `if (string($item)) then data($item) else $fallback`,
  [`sort($items as item()*) as item()*`]: `sort($items)`,
  [`is-value-in-sequence($value ${A}?, $values ${A}*) as xs:boolean`]: `$values = $value`,
  [`value-except($first ${A}*, $second ${A}*) ${A}*`]: `distinct-values($first)[not(. = $second)]`,
  [`value-intersect($first ${A}*, $second ${A}*) ${A}*`]: `distinct-values($first)[. = $second]`,
  [`value-union($first ${A}*, $second ${A}*) ${A}*`]: `distinct-values(($first, $second))`,
  [`is-node-in-sequence($node as node()?, $nodes as node()*) as xs:boolean`]: `exists($node intersect $nodes)`,
  [`index-of-node($nodes as node()*, $node as node()) as xs:integer*`]: `$nodes ! (if (. is $node) then position() else ())`,
  [`distinct-nodes($nodes as node()*) as node()*`]: `for $node at $at in $nodes group by $id := generate-id($node) order by $at[1] return $node[1]`,
  [`distinct-deep($nodes as node()*) as node()*`]: `
    fold-left($nodes, (), function ($kept, $node) { $kept, $node[not($kept[deep-equal(., $node)])] })`,
  [`path-to-node($nodes as node()*) ${S}*`]: `$nodes ! string-join(ancestor-or-self::* ! name(), "/")`,
  ...Object.fromEntries(
    Object.entries({ seconds: "PT1S", minutes: "PT1M", hours: "PT1H", days: "P1D" }).map(([unit, one]) => [
      `total-${unit}-from-duration(${DURATION}) as xs:decimal?`,
      `$duration div xs:dayTimeDuration("${one}")`,
    ]),
  ),
};

export function functxLibrary(): string {
  const declarations = Object.entries({ ...FUNCTIONS, ...NODE_FUNCTIONS, ...DATE_FUNCTIONS }).map(
    ([head, body]) => `declare function functx:${head} { ${body} };`,
  );
  return [
    'xquery version "3.1";',
    'module namespace functx = "http://www.functx.com";',
    ...declarations,
  ].join("\n");
}
