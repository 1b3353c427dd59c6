// How long it takes to get from source text to the first result.
import { median } from "../measure.ts";
import { printRow } from "../table.ts";
import { coppiceSide } from "./sides.ts";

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

export async function printCompileTimes(folder: string): Promise<void> {
  const side = await coppiceSide(folder);
  const time = async (count: number, textOf: (salt: number) => string) => {
    const times: number[] = [];
    while (times.length < count)
      times.push((await side.run({ name: "", text: textOf(times.length) }))?.milliseconds ?? NaN);
    return { first: times[0], warm: median(times.slice(count / 2)) };
  };
  await time(1, () => "1");
  const long = await time(6, longModule);
  const short = await time(SHORT_QUERIES, shortQuery);
  const repeated = await time(SHORT_QUERIES, () => shortQuery(0));
  await side.close();
  console.log();
  printRow("compile and run, in milliseconds", "first", "warm");
  printRow(`a module of ${MODULE_LINES} lines`, long.first.toFixed(0), long.warm.toFixed(0));
  printRow("a query of one line", "", short.warm.toFixed(2));
  printRow("the same, compiled already", "", repeated.warm.toFixed(2));
}
