import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Database, OpenOptions } from "../../src/index.ts";
import type { CoppiceError } from "../../src/model/errors.ts";
import { inTurn } from "../../src/store/hosts.ts";
import { placeOf } from "../../src/store/place.ts";
import { Relay, useServer } from "../support/cluster.ts";
import { CLI, library, until, Workspace } from "../support/command.ts";
import { createParcels, INCREMENT, STAMP_PARCELS } from "../support/programs.ts";
import { freePort, PASSWORD, startPostgres } from "../support/sql-servers.ts";

test.for([
  [`mysql://me:${PASSWORD}@127.0.0.1/data`, "in a folder or at a postgres:// URL"],
  [`jdbc:postgresql://127.0.0.1/data?password=${PASSWORD}`, "in a folder or at a postgres:// URL"],
  [`host=127.0.0.1 password=${PASSWORD}`, "in a folder or at a postgres:// URL"],
  [`postgres:/me:${PASSWORD}@127.0.0.1/data`, "is malformed"],
  [`postgres://me:1/${PASSWORD}@127.0.0.1/data`, "is malformed"],
  [`postgres://me:${PASSWORD}@127.0.0.1:PORT/data?schema=a;b`, "The schema in the URL"],
  [`postgres://me@127.0.0.1:PORT/data?password=${PASSWORD}`, "Could not use postgres://me@127.0.0.1:"],
])("%s is refused without showing the password", async ([data, message]) => {
  const space = new Workspace();
  space.env.COPPICE_HOST_FOLDER = space.folder;
  const { status, stderr } = await space.coppice(
    "run",
    "-e",
    "1",
    "--data",
    data.replace("PORT", `${await freePort()}`),
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain(PASSWORD);
});

test.for(["backup", "export", "restore"])("%s takes no URL for its folder", async (command) => {
  const space = new Workspace();
  const { status, stderr } = await space.coppice(command, "s3://bucket/copy");
  expect([status, stderr]).toEqual([1, expect.stringContaining("not a URL")]);
});

describe("hosts on one PostgreSQL", () => {
  const postgres = useServer("postgres", startPostgres);

  /** Hosts in this process, and a workspace whose commands are further ones, with a short lease. */
  async function cluster(count: number, files: Record<string, string> = {}, options: OpenOptions = {}) {
    const space = new Workspace(files, { postgres: postgres().url });
    const logs = Array.from({ length: count }, (): string[] => []);
    space.env.COPPICE_LEASE_SECONDS = "1";
    const hosts = await Promise.all(
      logs.map((log) => space.open({ ...options, onLog: (entry) => log.push(entry) })),
    );
    const run = (db: Database, code: string) => db.xquery(code, {}, { root: space.path });
    return { space, hosts, logs, run };
  }

  async function serve(space: Workspace, ...args: string[]) {
    const server = space.start("serve", "--port", "0", ...args);
    await until(() => expect(server.stdout).toContain("Listening on"));
    const url = /Listening on (\S+)/.exec(server.stdout)?.[1];
    const send = (path: string, password?: string, init: RequestInit = {}) =>
      fetch(url + path, { ...init, headers: { Authorization: `Basic ${btoa(`admin:${password}`)}` } });
    return { server, send, password: /has the password (\S+)/.exec(server.stdout)?.[1] };
  }

  test("a missing password is named, and the command ends", async () => {
    const { space } = await cluster(0);
    const ending = await space.coppice("tasks", "--data", space.data.replace(`:${PASSWORD}`, ""));
    expect(ending).toMatchObject({ status: 1, stderr: expect.stringContaining("wants a password") });
  });

  test("MR SQL does not offer the cluster's PGPASSWORD to a source", async () => {
    const { space } = await cluster(0);
    const [data, driver] = [space.data, postgres().url].map((url) => url.replace(`:${PASSWORD}`, ""));
    space.env.PGPASSWORD = PASSWORD;
    space.write("job.json", JSON.stringify({ driver, query: "select 1 as one" }));
    expect((await space.coppice("mrsql", "job.json", "--data", data)).stderr).toContain("wants a password");
    expect((await space.coppice("mrsql", "job.json", "--data", space.folder)).status).toBe(0);
  });

  test("an empty COPPICE_BLOBS names no bucket", async () => {
    const { space } = await cluster(0);
    space.env.COPPICE_BLOBS = "";
    expect(await space.query('xdmp:document-insert("/a.xml", <a/>), 1')).toBe("1");
  });

  test("only a write creates the schema", async () => {
    const { space } = await cluster(0);
    const count = () => space.coppice("run", "-e", "count(doc())");
    const refusal = { status: 1, stderr: expect.stringMatching(/^COPPICE-NODATA.*postgres:.*schema=/) };
    expect([await space.query("1"), await count()]).toMatchObject(["1", refusal]);
    await space.query('xdmp:document-insert("/a.xml", <a/>)');
    expect((await count()).stdout).toBe("1\n");
  });

  test("servers that start together make one password, and see it change", async () => {
    const { space, hosts } = await cluster(1, {}, { runTasks: "none" });
    const servers = await Promise.all([serve(space), serve(space)]);
    const passwords = servers.flatMap(({ password }) => password ?? []);
    const pings = (password: string) =>
      Promise.all(servers.map(async ({ send }) => (await send("/v1/ping", password)).status));
    expect(passwords).toHaveLength(1);
    expect(await pings(passwords[0])).toEqual([204, 204]);
    await hosts[0].configure({ "user-name": "admin", password: "another" });
    expect([await pings(passwords[0]), await pings("another")]).toEqual([
      [401, 401],
      [204, 204],
    ]);
  });

  test("a server stops while PostgreSQL is down", async () => {
    const { space } = await cluster(0);
    const relay = new Relay(postgres().port);
    const { server } = await serve(space, "--data", await relay.listen(space.data));
    relay.close();
    // By then it is waiting for the configuration.
    await delay(500);
    expect(await server.kill("SIGTERM")).toMatchObject({ status: 0 });
    expect(server.stderr).not.toContain("joins again");
  });

  test("a scheduled task runs once, as soon as any host resumes the queue", async () => {
    const { space, logs } = await cluster(2, { "tick.xqy": 'xdmp:log("tick")' }, { runTasks: "all" });
    const other = await space.open({ runTasks: "none" });
    const task = { "task-root": space.path, "task-path": "tick.xqy", "task-type": "once" };
    await other.pauseTasks();
    // A time that has passed before it is configured never comes.
    let due;
    do {
      due = new Date(Math.ceil(Date.now() / 1000 + 0.3) * 1000);
      const [date, time] = due.toISOString().replace(".000", "").split("T");
      await other.configure({
        "scheduled-task": [{ ...task, "task-start-date": date, "task-start-time": time }],
      });
    } while (Date.now() >= due.getTime());
    await delay(due.getTime() + 100 - Date.now());
    await other.resumeTasks();
    await until(async () =>
      expect((await other.taskStatus()).normal).toMatchObject({ done: 1, queued: 0, running: 0 }),
    );
    expect(logs.flat()).toEqual([expect.stringContaining("tick")]);
  });

  test("a host that is paused in its turn does not take itself for up to date", async () => {
    const { space } = await cluster(0);
    vi.stubEnv("COPPICE_HOST_FOLDER", space.folder);
    vi.stubEnv("COPPICE_LEASE_SECONDS", "1");
    const opening = placeOf(space.data).open({ session: "paused", create: true });
    const store = await opening.finally(() => vi.unstubAllEnvs());
    onTestFinished(() => store.close());
    await store.hosts.catchUp();
    const outcome = await inTurn(store.hosts, () => {
      execFileSync(process.execPath, [CLI, "run", "-e", 'xdmp:document-insert("/a.xml", <a/>)'], {
        env: space.env,
      });
      return store.hosts.catchUp().then(
        () => (store.readEntry(1) ? "heard" : "stale"),
        (error: CoppiceError) => error.code,
      );
    });
    expect(["heard", "COPPICE-NOTOWNER"]).toContain(outcome);
  });

  test("each sees what another has acknowledged, and loses none of its increments", async () => {
    const { hosts } = await cluster(3);
    await hosts[0].xquery(createParcels(0));
    const work = async (db: Database, index: number) => {
      for (let n = 0; n < 15; n++) {
        const uri = `/${index}/${n}.xml`;
        await db.xquery(`${INCREMENT}, xdmp:document-insert("${uri}", <a/>)`);
        expect(await hosts[(index + 1) % 3].xquery(`doc-available("${uri}")`)).toEqual([true]);
      }
    };
    await Promise.all(hosts.map(work));
    expect(await hosts[2].xquery("string(/tally), count(/a)")).toEqual(["45", 45]);
  });

  test("a snapshot outlasts another host's updates and merges, and so does an update made on it", async () => {
    const { space, hosts, logs } = await cluster(2);
    const [writer, reader] = hosts;
    await writer.xquery(`${createParcels(3)}, xdmp:document-insert("/old.xml", <old/>)`);
    const wait =
      'xdmp:eval(\'declare function local:w() { if (xdmp:eval("doc-available(""/go"")")) then () else (xdmp:sleep(20), local:w()) }; local:w()\')';
    const query = reader.xquery(`xdmp:log("query"), ${wait}, string(/tally)`);
    const update = reader.xquery(`xdmp:document-delete("/old.xml"), xdmp:log("update"), ${wait}`);
    await until(() => expect(logs[1]).toHaveLength(2));
    for (let n = 0; n < 30; n++) await writer.xquery(`${INCREMENT}, xdmp:document-insert("/${n}.xml", <a/>)`);
    await writer.insert("/go", "<go/>", { format: "xml" });
    expect(await Promise.all([query, update])).toEqual([["0"], []]);
    expect(await writer.xquery("count(/old), count(/parcel), count(/a)")).toEqual([0, 3, 30]);
    expect(await space.coppice("check")).toMatchObject({ status: 0 });
  });

  test("a deadlock between hosts is broken", async () => {
    const { hosts } = await cluster(2);
    await hosts[0].xquery(createParcels(0));
    const lock = (first: string, second: string) =>
      `xdmp:lock-for-update("${first}"), xdmp:sleep(300), xdmp:lock-for-update("${second}"), ${INCREMENT}`;
    await Promise.all([hosts[0].xquery(lock("/a", "/b")), hosts[1].xquery(lock("/b", "/a"))]);
    expect(await hosts[0].xquery("string(/tally)")).toEqual(["2"]);
  });

  test("the configuration is shared", async () => {
    const { hosts } = await cluster(2);
    await hosts[0].xquery(createParcels(0));
    await hosts[1].configure({ "range-element-index": [{ "scalar-type": "int", localname: "tally" }] });
    expect(await hosts[0].xquery('cts:element-values(xs:QName("tally"))')).toEqual([0]);
  });

  test("tasks spread over the hosts, and their results and cancellations cross between them", async () => {
    const files = {
      "each.xqy": 'declare variable $uri external; xdmp:log("each"), xdmp:sleep(60000)',
      "answer.xqy": 'xdmp:log("answer"), 42',
    };
    const { space, hosts, logs, run } = await cluster(2, files, { runTasks: "all" });
    await hosts[0].configure({ threads: 1 });
    const caller = await space.open({ runTasks: "none" });
    const late =
      'let $f := xdmp:spawn("answer.xqy", (), map:entry("result", true())) return (xdmp:sleep(300), $f + 0)';
    expect(await run(caller, late)).toEqual([42]);
    await run(
      caller,
      `${createParcels(3)}; xdmp:spawn-for-each("each.xqy", /parcel, (), map:entry("batch-size", 1))`,
    );
    await until(() =>
      expect(logs.map((log) => log.filter((line) => line.endsWith("each")).length)).toEqual([1, 1]),
    );
    await until(async () =>
      expect((await caller.taskStatus()).hosts.map(({ running }) => running)).toEqual([0, 1, 1]),
    );
    expect((await space.coppice("tasks")).stdout).toMatch(/normal +1 +2 +1 +0.*\nhost +running/s);
    expect(await caller.listTasks({ state: "running" })).toHaveLength(2);
    expect(await caller.cancelTasks({})).toBe(3);
    await hosts[1].waitForTasks();
  });

  test.for(["SIGKILL", "SIGSTOP"] as const)(
    "a host that gets %s loses its task and its lock",
    async (signal) => {
      const slow = `xdmp:lock-for-update("/tally.xml"), ${INCREMENT}, xdmp:log("held"), xdmp:sleep(500)`;
      const { space, hosts, run } = await cluster(1, { "slow.xqy": slow }, { runTasks: "none" });
      const [db] = hosts;
      await run(db, `${createParcels(0)}, xdmp:spawn("slow.xqy")`);
      const victim = space.start("tasks", "wait");
      await victim.logged("held");
      victim.child.kill(signal);
      await db.xquery(INCREMENT);
      await (await space.open({ runTasks: "all" })).waitForTasks();
      await victim.kill("SIGCONT");
      expect(await victim.ended).toMatchObject({ status: signal === "SIGSTOP" ? 0 : null });
      expect(await db.xquery("string(/tally)")).toEqual(["2"]);
    },
  );

  test.for([
    { lost: "answer", meanwhile: "nothing" },
    { lost: "commit", meanwhile: "nothing" },
    { lost: "commit", meanwhile: "a write" },
    { lost: "answer", meanwhile: "an eviction" },
  ] as const)(
    "an update is applied once if its $lost is lost, with $meanwhile meanwhile",
    async ({ lost, meanwhile }) => {
      const { space, hosts } = await cluster(1);
      const relay = new Relay(postgres().port);
      if (meanwhile === "an eviction") vi.stubEnv("COPPICE_LEASE_SECONDS", "1");
      const db = await library.open(await relay.listen(space.data)).finally(() => vi.unstubAllEnvs());
      onTestFinished(() => db.close());
      const events = {
        nothing: () => {},
        "a write": () => hosts[0].insert("/other.xml", "<other/>"),
        "an eviction": () => until(async () => expect((await hosts[0].taskStatus()).hosts).toHaveLength(1)),
      };
      await until(async () => expect((await hosts[0].taskStatus()).hosts).toHaveLength(2));
      const loss = relay
        .lose(lost, "receipt")
        .then(() => (relay.gate = Promise.resolve(events[meanwhile]())));
      const [answer] = await Promise.all([
        db.xquery("let $n := string(xdmp:random()) return ($n, xdmp:document-insert($n, <n>{ $n }</n>))"),
        loss,
      ]);
      expect(await hosts[0].xquery("/n/string()")).toEqual(answer);
    },
  );

  test("an update that waits for a lock goes on after its host has been evicted", async () => {
    const { space, hosts } = await cluster(1);
    await hosts[0].xquery(createParcels(0));
    const relay = new Relay(postgres().port);
    vi.stubEnv("COPPICE_LEASE_SECONDS", "1");
    const db = await library.open(await relay.listen(space.data)).finally(() => vi.unstubAllEnvs());
    onTestFinished(() => db.close());
    const holder = space.start(
      "run",
      "-e",
      'xdmp:lock-for-update("/tally.xml"), xdmp:log("held"), xdmp:sleep(60000)',
    );
    await holder.logged("held");
    const isAlone = async () => expect((await hosts[0].taskStatus()).hosts).toHaveLength(1);
    const loss = relay
      .lose("commit", "wait")
      .then(() => (relay.gate = holder.kill().then(() => until(isAlone))));
    await Promise.all([db.xquery(INCREMENT), loss]);
    expect(await hosts[0].xquery("string(/tally)")).toEqual(["1"]);
  });

  test("a job goes on after PostgreSQL has crashed, and a host leaves no cache behind", async () => {
    const { space, hosts, logs, run } = await cluster(1, { "stamp.xqy": STAMP_PARCELS });
    const [db] = hosts;
    await run(db, `${createParcels(200)}, xdmp:spawn("stamp.xqy")`);
    await until(() => expect(logs[0].length).toBeGreaterThan(2));
    await postgres().restart();
    await db.waitForTasks();
    expect(await db.xquery("count(/parcel[count(stamp) = 1]), string(/tally)")).toEqual([200, "40"]);
    await db.close();
    await until(() => expect(readdirSync(space.folder)).toEqual(["Logs"]));
  });
});
