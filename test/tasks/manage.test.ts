import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SCHEDULED_TASK } from "../../src/database/config/scheduled-task.ts";
import { nextTime } from "../../src/tasks/timetable.ts";
import { until, Workspace } from "../support/command.ts";
import { openQueue } from "./queue.ts";

test("tasks can be listed, paused, cancelled, retried and purged from the command line", async () => {
  const { space, db, run, counts } = await openQueue({ "ok.xqy": "()", "bad.xqy": 'error((), "no luck")' });
  const tasks = async (...args: string[]) => (await space.coppice("tasks", ...args)).stdout;
  await tasks("pause");
  await run('(1 to 3) ! xdmp:spawn("ok.xqy", map:entry("n", .)), (1 to 2) ! xdmp:spawn("bad.xqy")');
  expect(await tasks("list", "--module", "ok.xqy", "--limit", "2")).toMatch(
    /\n1 +queued +normal .* ok.xqy +n=1\n2 .*\n$/,
  );
  expect(await space.coppice("tasks", "cancel")).toMatchObject({ status: 2 });
  expect(await tasks("cancel", "1", "3")).toBe("2 tasks cancelled.\n");
  await expect(db.cancelTasks({ id: 2 } as object)).rejects.toThrow('"id"');
  await tasks("resume");
  await expect(db.waitForTasks()).rejects.toThrow("2 tasks failed");
  expect(await tasks("retry", "4")).toBe("1 task retried.\n");
  await expect(db.waitForTasks()).rejects.toThrow("A task failed");
  expect(JSON.parse(await tasks("list", "--json"))).toMatchObject([
    { id: 5, error: { message: "no luck" } },
    { id: 4 },
  ]);
  expect(await tasks("purge")).toBe("2 tasks purged.\n");
  expect(await counts()).toMatchObject({ queued: 0, done: 1, failed: 0 });
});

test("the log names the module of a task that fails on text that it parses", async () => {
  const space = new Workspace({ "parse.xqy": 'xdmp:unquote("<a></b>")' });
  const { stderr } = await space.coppice("run", "-e", 'xdmp:spawn("parse.xqy")');
  expect(stderr).toMatch(/Task 1 failed at \S*parse.xqy:1:1: XDMP-DOCNOENDTAG/);
});

test("cancelling a job stops a task that respawns for ever", async () => {
  const space = new Workspace({ "again.xqy": 'xdmp:log("again"), (1 to 2) ! xdmp:spawn("again.xqy")' });
  const running = space.start("run", "again.xqy");
  await running.logged("again");
  const db = await space.open();
  let job = "";
  await until(async () => ([{ job }] = await db.listTasks({ limit: 1 })));
  expect(await db.cancelTasks({ job })).toBeGreaterThan(0);
  expect(await running.ended).toMatchObject({ status: 0 });
  expect(await db.listTasks()).toEqual([]);
});

test("a scheduled task is queued once when it is due", async () => {
  const { space, db, logged } = await openQueue({ "tick.xqy": 'xdmp:log("tick")' }, { runTasks: "all" });
  const task = { "task-path": "/tick.xqy", "task-root": space.path, "task-type": "once" };
  await expect(db.configure({ "scheduled-task": [task] })).rejects.toThrow("task-start-date");
  // A time that has passed before it is configured never comes, which a loaded machine can bring about.
  let due;
  do {
    due = new Date(Math.ceil(Date.now() / 1000 + 0.3) * 1000);
    const [date, time] = due.toISOString().replace(".000", "").split("T");
    const timed = { ...task, "task-start-date": date, "task-start-time": time };
    await db.configure({ "scheduled-task": [{ ...timed, "task-database": "Nope" }, timed] });
  } while (Date.now() >= due.getTime() && logged.length === 0);
  await until(() => expect(logged).toContain("tick"));
  await expect(db.waitForTasks()).rejects.toThrow("XDMP-NOSUCHDB");
  expect(await db.listTasks({ state: "queued" })).toEqual([]);
});

test.for([
  [{ "task-type": "minutely", "task-period": 5 }, "2030-01-31T10:10"],
  [{ "task-type": "hourly", "task-start-time": "00:05:00Z" }, "2030-01-31T11:05"],
  [{ "task-type": "daily", "task-start-time": "23:00:00-05:00" }, "2030-02-01T04:00"],
  [{ "task-type": "weekly", "task-day": ["monday", "wednesday"] }, "2030-02-04T00:00"],
  [{ "task-type": "monthly", "task-month-day": 31 }, "2030-02-28T00:00"],
] as const)("%j is next due at %s", ([given, due]) => {
  const task = SCHEDULED_TASK.read(
    { "task-path": "a.xqy", "task-root": "/", "task-start-time": "00:00:00Z", ...given },
    "",
  );
  expect(nextTime(task, Date.parse("2030-01-31T10:07:00Z"))).toBe(Date.parse(`${due}Z`));
});

test("the log takes the configured levels, and is rotated", async () => {
  const space = new Workspace();
  const logs = join(space.folder, "Logs");
  for (const day of [1, 2, 3]) {
    const entries: string[] = [];
    const db = await space.open({ onLog: (entry) => entries.push(entry.slice(24)) });
    await db.configure({ "file-log-level": "debug", "keep-log-files": 1 });
    await db.xquery('xdmp:log(xdmp:log-level(), "debug"), xdmp:log("dropped", "fine")');
    await db.close();
    expect(entries).toEqual(["Debug: debug"]);
    utimesSync(join(logs, "ErrorLog.txt"), day, day);
  }
  expect(readdirSync(logs).sort()).toEqual(["ErrorLog.txt", "ErrorLog_1.txt"]);
});
