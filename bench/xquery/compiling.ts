// How long it takes to get from source text to the first result.
import { builtins } from "../../src/functions/index.ts";
import { compile, type DynamicContext } from "../../src/xquery/index.ts";
import { median } from "../measure.ts";
import { printRow } from "../table.ts";

const MODULE_LINES = 5000;
const SHORT_QUERIES = 3000;

/** Ten lines. Each function calls the one before it, so all of them are compiled. */
const declaration = (id: number) => `
declare function local:f${id}($rows as element()*, $limit as xs:integer) as element()? {
  let $kept := for $row in $rows where xs:integer($row/@n) > $limit + ${id} order by $row/@name return $row
  let $label := concat("group ", ${id}, ": ", string-join($kept/@name, ", "))
  return
    if (empty($kept)) then ${id === 0 ? "()" : `local:f${id - 1}($rows[@kind = "k${id}"], $limit)`}
    else <group id="${id}" size="{count($kept)}">{
      for $row in $kept
      return typeswitch ($row) case element(a) return <a>{upper-case($label)}</a> default return $row/*
    }</group>
};`;

/** `salt` makes the text new, to V8's cache too. */
function longModule(salt: number): string {
  const count = MODULE_LINES / 10;
  return `${Array.from({ length: count }, (_, id) => declaration(id)).join("")} local:f${count - 1}((), ${salt})`;
}

const shortQuery = (salt: number) => `for $i in 1 to 3 where $i != ${salt} return <n>{ $i * 2 }</n>`;

function millisecondsFor(source: string): number {
  const start = performance.now();
  const [statement] = compile(source, { functions: builtins }).statements;
  statement.run({} as DynamicContext, {}, () => {});
  return performance.now() - start;
}

export function printCompileTimes(): void {
  const long = Array.from({ length: 6 }, (_, salt) => millisecondsFor(longModule(salt)));
  const short = Array.from({ length: SHORT_QUERIES }, (_, salt) => millisecondsFor(shortQuery(salt)));
  console.log();
  printRow("compiling, in milliseconds", "first", "warm");
  printRow(`a module of ${MODULE_LINES} lines`, long[0].toFixed(0), median(long.slice(1)).toFixed(0));
  printRow("a query of one line", "", median(short.slice(SHORT_QUERIES / 2)).toFixed(2));
}
