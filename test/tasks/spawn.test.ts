import { expect, test } from "vitest";
import { until, Workspace } from "../support/command.ts";
import { createParcels, INCREMENT } from "../support/programs.ts";
import { openQueue, options } from "./queue.ts";

const RESULT = options({ result: true });
const DISCARD = options({ "on-rollback": "discard" });
const ECHO = "declare variable $n external; xdmp:log($n), $n";

test("a result is waited for where it is used, not where it is bound or collected", async () => {
  const { run, db } = await openQueue({
    "echo.xqy": ECHO,
    "meet.xqy": `declare variable $n external;
      declare function local:meet() {
        if (xdmp:eval('count(/here)') = 2) then $n else (xdmp:sleep(10), local:meet())
      };
      xdmp:eval(concat('xdmp:document-insert("/', $n, '.xml", <here/>)')), local:meet()`,
    "fail.xqy": 'error(xs:QName("local:NO"), "no luck")',
    "script.sjs": "[1, 2].length",
  });
  expect(await run(`for $n in 1 to 2 return xdmp:spawn("meet.xqy", map:entry("n", $n), ${RESULT})`)).toEqual([
    1, 2,
  ]);
  expect(
    await run(`let $a := <a>x</a> return xdmp:spawn-function(function () { $a, 2 }, ${RESULT})`),
  ).toEqual(["<a>x</a>", 2]);
  expect(await run(`xdmp:spawn("script.sjs", (), ${RESULT}) + 1`)).toEqual([3]);
  expect(await run(`xdmp:spawn#3("echo.xqy", map:entry("n", 7), ${RESULT}) + 1`)).toEqual([8]);
  const failing = `let $f := xdmp:spawn("fail.xqy", (), ${RESULT})`;
  expect(await run(`${failing} return "unused"`)).toEqual(["unused"]);
  expect(await run(`${failing} return try { count($f) } catch local:NO { $err:description }`)).toEqual([
    "no luck",
  ]);
  await expect(db.waitForTasks()).rejects.toThrow("2 tasks failed");
});

test("a task that is waited for jumps the queue and needs no slot", async () => {
  const { run, db, counts } = await openQueue({
    "parent.xqy": `xdmp:spawn("child.xqy", (), ${RESULT})[. ne 2] ! error()`,
    "child.xqy": "1 + 1",
  });
  await db.configure({ threads: 2 });
  await run('(1 to 40) ! xdmp:spawn("parent.xqy")');
  await db.waitForTasks();
  expect(await counts()).toMatchObject({ done: 80, failed: 0 });
});

test("an update that restarts after a wait finds the result of its first run", async () => {
  const { run, logged } = await openQueue({ "add.xqy": `${INCREMENT}, xdmp:log("added"), 10` });
  await run(createParcels(0));
  await run(`let $old := xs:integer(/tally) let $more := xdmp:spawn("add.xqy", (), ${RESULT})
    return xdmp:node-replace(/tally, <tally>{ $old + $more }</tally>)`);
  expect([await run("string(/tally)"), logged]).toEqual([["11"], ["added"]]);
});

test("a killed task repeats none of the spawns that it had released", async () => {
  const space = new Workspace({
    "many.xqy": `(1 to 3000) ! xdmp:spawn("child.xqy", map:entry("n", . mod 1000)),
      if (doc("/go.xml")) then () else (xdmp:sleep(1), xdmp:log("waiting"), xdmp:sleep(60000))`,
    "child.xqy": "()",
  });
  const running = space.start("run", "-e", 'xdmp:spawn("many.xqy")');
  await running.logged("waiting");
  await running.kill();
  const db = await space.open({ runTasks: "none" });
  await db.insert("/go.xml", "<go/>");
  expect(await space.coppice("tasks", "wait")).toMatchObject({ status: 0 });
  expect((await db.taskStatus()).normal).toMatchObject({ queued: 0, done: 3001 });
});

test("spawns outlive their caller's error or death, once, unless they are to be discarded", async () => {
  const { run, db, logged, counts } = await openQueue({
    "echo.xqy": ECHO,
    "empty.xqy": "()",
    "fail.xqy": `xdmp:spawn("echo.xqy", map:entry("n", "kept")), xdmp:spawn("echo.xqy", map:entry("n", "last"), ${DISCARD}),
      if (doc("/go.xml")) then () else error()`,
  });
  await run(`xdmp:spawn("echo.xqy", map:entry("n", "rolled back"), ${DISCARD}), xdmp:rollback()`);
  await run('xdmp:spawn("fail.xqy")');
  await expect(db.waitForTasks()).rejects.toThrow();
  expect(await db.retryTasks()).toBe(1);
  await expect(db.waitForTasks()).rejects.toThrow();
  await db.insert("/go.xml", "<go/>");
  await db.retryTasks();
  await db.waitForTasks();
  expect(logged).toEqual(["kept", "last"]);

  const spin = "declare function local:spin($n) { if ($n < 0) then $n else local:spin($n mod 7 + 1) };";
  const killed = run(
    `${spin} (1 to 99) ! xdmp:spawn("empty.xqy", (), map:entry("timeLimit", 600)), local:spin(1)`,
    {
      timeLimit: 1.5,
    },
  );
  await expect(killed).rejects.toThrow("time limit");
  await db.waitForTasks();
  expect(await counts()).toMatchObject({ done: 3 + 99, failed: 0 });
});

test("the many spawns of an update wait in the store for its commit", async () => {
  const { run, db, counts } = await openQueue({ "look.xqy": 'if (doc("/new.xml")) then () else error()' });
  await run('(1 to 3000) ! xdmp:spawn("look.xqy"), xdmp:document-insert("/new.xml", <new/>)');
  await db.waitForTasks();
  expect(await counts()).toMatchObject({ done: 3000, failed: 0 });
});

test("delays and retries put a task off", async () => {
  const { run, db, logged } = await openQueue({ "echo.xqy": ECHO, "fail.xqy": 'xdmp:log("try"), error()' });
  await run(`xdmp:spawn("echo.xqy", map:entry("n", "later"), ${options({ delay: 0.2 })}),
    xdmp:spawn("echo.xqy", map:entry("n", "never"), ${options({ delay: 9000 })}),
    xdmp:spawn("fail.xqy", (), ${options({ retries: 2, "retry-delay": 0.01 })})`);
  expect(await db.listTasks({ ids: [2] })).toMatchObject([{ state: "delayed", variables: { n: ["never"] } }]);
  await db.cancelTasks({ ids: [2] });
  await expect(db.waitForTasks()).rejects.toThrow("A task failed");
  expect(logged.sort()).toEqual(["later", "try", "try", "try"]);
});

test("a task that is stopped after an eval of it has committed is kept as interrupted", async () => {
  const space = new Workspace({
    "half.xqy": `xdmp:eval('${INCREMENT}'), xdmp:log("half"), xdmp:sleep(60000)`,
  });
  const running = space.start("run", "-e", `${createParcels(0)}, xdmp:spawn("half.xqy")`);
  await running.logged("half");
  await running.kill();
  const db = await space.open({ runTasks: "all" });
  await expect(db.waitForTasks()).rejects.toThrow("COPPICE-INTERRUPTED");
  expect(await db.listTasks()).toMatchObject([{ id: 1, state: "interrupted" }]);
  expect(await db.xquery("string(/tally)")).toEqual(["1"]);
});

test("limits come from the options and the configuration", async () => {
  const { run, db } = await openQueue({ "nap.xqy": "xdmp:sleep(60000)" });
  await run(`xdmp:spawn("nap.xqy", (), ${options({ "time-limit": 0.1 })})`);
  await expect(db.waitForTasks()).rejects.toThrow("XDMP-EXTIME");
  for (const [name, value] of Object.entries({
    "time-limit": 3601,
    delay: -1,
    retries: 1.5,
    result: "yes",
  })) {
    await expect(run(`xdmp:spawn("nap.xqy", (), ${options({ [name]: value })})`)).rejects.toThrow(name);
  }
  await db.configure({ "queue-size": 3 });
  await db.pauseTasks();
  const spawn = 'try { xdmp:spawn("nap.xqy"), "queued" } catch ($e) { string($e/error:code) }';
  expect(await run(`(1 to 4) ! (${spawn})`)).toEqual(["queued", "queued", "queued", "XDMP-MAXTASKS"]);
});

test("server-status shows the running tasks, and request-cancel stops one", async () => {
  const { run, db, logged, counts } = await openQueue({
    "nap.xqy": "xdmp:log(xdmp:request()), xdmp:sleep(60000)",
  });
  await db.configure({ threads: 1 });
  await run('(1 to 3) ! xdmp:spawn("nap.xqy")');
  await until(() => expect(logged).toEqual(["1"]));
  const status = 'xdmp:server-status(xdmp:host(), xdmp:server("TaskServer"))';
  expect(
    await run(`${status}/(*:threads, *:max-threads, *:queue-size, .//*:request-id) ! xs:integer(.)`),
  ).toEqual([1, 1, 2, 1]);
  await run("xdmp:request-cancel(xdmp:host(), xdmp:host-status(xdmp:host())//*:task-server-id, 1)");
  await until(() => expect(logged).toEqual(["1", "2"]));
  expect(await counts()).toMatchObject({ queued: 1, running: 1, done: 0, failed: 0 });
  await expect(run("xdmp:request-cancel(xdmp:host(), xdmp:server(), xdmp:request())")).rejects.toThrow(
    "cancelled",
  );
});
