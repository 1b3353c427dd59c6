xquery version "3.1";
(: Dynamic programming over sequences: the edit distance between many pairs of words. :)
declare variable $n as xs:integer external := 1500;

declare function local:distance($a as xs:string, $b as xs:string) as xs:integer {
  let $target := string-to-codepoints($b)
  return fold-left(string-to-codepoints($a), 0 to count($target), function($above, $letter) {
    fold-left(1 to count($target), $above[1] + 1, function($row, $j) {
      $row, min(($row[$j] + 1, $above[$j + 1] + 1, $above[$j] + (if ($target[$j] = $letter) then 0 else 1)))
    })
  })[last()]
};

declare function local:word($seed as xs:integer) as xs:string {
  codepoints-to-string(for $i in 1 to 20 + $seed mod 9 return 97 + ($seed * $i * $i + $i) mod 11)
};

sum(for $i in 1 to $n return local:distance(local:word($i), local:word($i * 31 + 5)))
