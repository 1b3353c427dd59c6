// Scheduled tasks. The library's elements hold ids where the stored ones hold names.
import { CONFIG, EDITED } from "./core.ts";

const PERIOD = "$period as xs:integer";
const TIME = "$time as xs:time";
const AT_TIME = '"task-period": $period, "task-start-time": admin:whole-seconds($time)';

/** By what the functions call them: the parameters that say when, and the properties that those give. */
const SCHEDULES: Readonly<Record<string, readonly [type: string, parameters: string, values: string]>> = {
  "one-time": [
    "once",
    "$start as xs:dateTime",
    '"task-start-date": substring(string($start), 1, 10), "task-start-time": admin:whole-seconds(xs:time($start))',
  ],
  minutely: ["minutely", PERIOD, '"task-period": $period'],
  hourly: [
    "hourly",
    `${PERIOD}, $minute as xs:integer`,
    `"task-period": $period, "task-start-time": format-integer($minute, "00") ! ("00:" || . || ":00")`,
  ],
  daily: ["daily", `${PERIOD}, ${TIME}`, AT_TIME],
  weekly: [
    "weekly",
    `${PERIOD}, $days as xs:string+, ${TIME}`,
    `${AT_TIME}, "task-days": $days ! <gr:task-day>{ . }</gr:task-day>`,
  ],
  monthly: ["monthly", `${PERIOD}, $day as xs:integer, ${TIME}`, `${AT_TIME}, "task-month-day": $day`],
};

const TASKS = `${CONFIG}, $group as xs:integer, $tasks as element(gr:scheduled-task)*`;
const PLACE =
  'admin:with-id($config, "group", $group) ! admin:all($config, "task-server"), "scheduled-tasks"';

const EDITORS = `
declare %private function admin:whole-seconds($time) {
  replace(string($time), "\\.\\d+", "")
};
declare %private function admin:scheduled-task($values) {
  let $defaults := <gr:scheduled-task>{ xdmp:resources("task", "")/(* except (gr:id, gr:task-id)) }</gr:scheduled-task>
  return admin:with-children($defaults, map:for-each($values, admin:child($defaults, ?, ?)))
};
declare %private function admin:converted($config, $tasks, $convert) {
  for $task in $tasks
  return admin:with-children($task,
    for $part in $task/(gr:task-database, gr:task-modules, gr:task-user)
    return element { node-name($part) } { $convert($config, if ($part/self::gr:task-user) then "user" else "database", string($part)) }
  )
};
declare function admin:group-get-scheduled-tasks(${CONFIG}, $group as xs:integer) as element(gr:scheduled-task)* {
  admin:converted($config, admin:members(${PLACE}), admin:id-for#3)
};
declare function admin:group-add-scheduled-task(${TASKS}) ${EDITED} {
  admin:add-to(${PLACE}, admin:converted($config, $tasks, admin:name-for#3))
};
declare function admin:group-delete-scheduled-task(${TASKS}) ${EDITED} {
  admin:delete-from(${PLACE}, admin:converted($config, $tasks, admin:name-for#3))
};`;

export function scheduleFunctions(): string {
  const makers = Object.entries(SCHEDULES).flatMap(([name, [type, when, values]]) =>
    [false, true].map(
      (hasPriority) => `
declare function admin:group-${name}-scheduled-task($path as xs:string, $root as xs:string, ${when}, $database as xs:integer,
  $modules as xs:integer, $user as xs:integer, $host as xs:integer?${hasPriority ? ", $priority as xs:string?" : ""}
) as element(gr:scheduled-task) {
  admin:scheduled-task(map {
    "task-path": $path, "task-root": $root, "task-type": "${type}", ${values}, "task-database": $database,
    "task-modules": $modules, "task-user": $user${hasPriority ? ', "task-priority": ($priority, "normal")[1]' : ""}
  })
};`,
    ),
  );
  return EDITORS + makers.join("");
}
