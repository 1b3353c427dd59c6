xquery version "3.1";
(: Backtracking: the ways to place eight queens, on boards with one square closed. :)
declare variable $n as xs:integer external := 40;

declare function local:place($queens as xs:integer*, $closed as xs:integer) as xs:integer {
  let $row := count($queens) + 1
  return
    if ($row > 8) then 1
    else sum(
      for $column in 1 to 8
      where ($row - 1) * 8 + $column != $closed
        and not($column = $queens)
        and (every $other in 1 to $row - 1 satisfies abs($queens[$other] - $column) != $row - $other)
      return local:place(($queens, $column), $closed)
    )
};

sum(for $closed in 1 to $n return local:place((), $closed))
