import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { until, Workspace } from "../support/command.ts";

const ENDLESS = "declare function local:spin($n) { if ($n < 0) then $n else local:spin($n mod 7 + 1) }; ";
const DEPTH = "declare function local:depth($n) { if ($n = 0) then 0 else 1 + local:depth($n - 1) }; ";
const onLinux = test.runIf(process.platform === "linux");

test.for([
  {
    name: "an endless loop",
    code: `${ENDLESS} local:spin(1)`,
    options: { timeLimit: 0.5 },
    error: "XDMP-EXTIME",
  },
  { name: "a long sleep", code: "xdmp:sleep(4000000000)", options: { timeLimit: 0.5 }, error: "XDMP-EXTIME" },
  {
    name: "a growing heap",
    code: "let $m := map:map() for $i in 1 to 1000000000 return map:put($m, string($i), $i)",
    options: { memoryLimit: 100 },
    error: "XDMP-MEMORY",
  },
  { name: "endless recursion", code: `${DEPTH} local:depth(-1)`, options: {}, error: "XDMP-STACKOVERFLOW" },
])("$name fails alone", async ({ code, options, error }) => {
  const db = await new Workspace().open();
  const bystander = db.xquery("xdmp:sleep(300), 1");
  await expect(db.xquery(code, {}, options)).rejects.toMatchObject({ markLogicCode: error });
  expect([await bystander, await db.xquery("2")]).toEqual([[1], [2]]);
});

onLinux("a query whose output nobody reads is stopped at its time limit", async () => {
  const running = new Workspace().start("run", "-e", "1 to 100000000", "--time-limit", "2");
  running.child.stdout.pause();
  await until(() => expect(childrenOf(running.child.pid).filter(isEvaluator)).toHaveLength(1));
  await until(() => expect(childrenOf(running.child.pid).filter(isEvaluator)).toEqual([]));
  running.child.stdout.resume();
  expect(await running.ended).toMatchObject({ status: 1, stderr: expect.stringContaining("XDMP-EXTIME") });
});

onLinux("buffers count towards the memory limit", async () => {
  const db = await new Workspace().open();
  const code =
    'let $t := text { string-join((1 to 100000) ! "0123456789") } return <a>{ (1 to 1500) ! <b>{$t}</b> }</a>/b[last()]/name()';
  await expect(db.xquery(code, {}, { memoryLimit: 150 })).rejects.toMatchObject({ code: "XDMP-MEMORY" });
});

test.skipIf(process.platform === "win32")("recursion can go deep", async () => {
  expect(await new Workspace().query(`${DEPTH} local:depth(200000)`)).toBe("200000");
});

onLinux("no process outlives a killed host, even in a busy loop", async () => {
  const running = new Workspace().start("run", "-e", `${ENDLESS} xdmp:log("spinning"), local:spin(1)`);
  await running.logged("spinning");
  const children = childrenOf(running.child.pid);
  expect(children.length).toBeGreaterThan(0);
  await running.kill();
  await until(() => expect(children.filter(isRunning)).toEqual([]));
});

onLinux("a task is failed once three evaluators have died running it", async () => {
  const space = new Workspace({
    "task.xqy": `xdmp:spawn("child.xqy"), xdmp:log("started"), xdmp:sleep(60000)`,
    "child.xqy": 'xdmp:log("child")',
  });
  const running = space.start("run", "-e", 'xdmp:spawn("task.xqy")');
  await running.logged("child");
  // It logs before it commits, and would run again if it were killed in between.
  await until(async () =>
    expect(JSON.parse((await space.coppice("tasks", "--json")).stdout).normal.done).toBe(1),
  );
  for (const attempt of [1, 2, 3]) {
    await until(() => expect(running.stderr.match(/started/g)).toHaveLength(attempt));
    // The host must not give the task to an idle evaluator that is about to be killed too.
    running.child.kill("SIGSTOP");
    const evaluators = childrenOf(running.child.pid).filter(isEvaluator);
    for (const pid of evaluators) process.kill(pid, "SIGKILL");
    await until(() => expect(evaluators.filter(isRunning)).toEqual([]));
    await delay(100);
    running.child.kill("SIGCONT");
  }
  const { status, stderr } = await running.ended;
  expect(stderr.match(/Info: child/g)).toHaveLength(1);
  expect(status).toBe(1);
  expect(stderr).toContain("COPPICE-CRASH");
  expect(stderr.match(/Info: started/g)).toHaveLength(3);
});

function childrenOf(pid: number | undefined): number[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);
}

function isEvaluator(pid: number): boolean {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("evaluator.js");
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    return !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

onLinux.for([
  { names: "ever new", offset: "$round * 600", isReplaced: true },
  { names: "the same many", offset: "0", isReplaced: false },
])("an evaluator that meets $names names is replaced: $isReplaced", async ({ offset, isReplaced }) => {
  const db = await new Workspace().open();
  const makeNames = (from: string, count: number, round = 0) =>
    db.xquery(
      `declare variable $round external; count(((1 to ${count}) ! element { "n" || . + ${from} } {})/name())`,
      { round },
    );
  await makeNames("1000000", 60_000);
  const [first] = childrenOf(process.pid).filter(isEvaluator);
  for (let round = 0; round < 30; round++) expect(await makeNames(offset, 10, round)).toEqual([10]);
  await until(() => expect(childrenOf(process.pid).includes(first)).toBe(!isReplaced));
});
