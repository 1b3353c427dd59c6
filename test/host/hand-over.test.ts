import { cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { openStore } from "../../src/store/lmdb-store.ts";
import { type Running, until, Workspace } from "../support/command.ts";
import { createParcels, INCREMENT, STAMP_PARCELS } from "../support/programs.ts";

/** A command that owns the folder, and waits. */
async function startOwner(space: Workspace): Promise<Running> {
  const owner = space.start("run", "-e", `${createParcels(200)}; xdmp:log("owning"), xdmp:sleep(60000)`);
  await owner.logged("owning");
  return owner;
}

const statements = (count: number): string =>
  Array.from({ length: count }, (_, index) => `${INCREMENT}, ${index}`).join(";");
const numbers = (count: number): string => Array.from({ length: count }, (_, index) => `${index}\n`).join("");

test.for(["SIGKILL", "SIGINT"] as const)(
  "guests finish, exactly once, when the owner gets %s",
  async (signal) => {
    const space = new Workspace({ "stamp.xqy": STAMP_PARCELS, "count.xqy": statements(40) });
    const owner = await startOwner(space);
    const guests = ["count.xqy", "count.xqy", "stamp.xqy"].map((file) => space.start("run", file));
    await until(() => expect(guests[0].stdout).toContain("10\n"));
    await owner.kill(signal);
    expect(await Promise.all(guests.map((guest) => guest.ended))).toMatchObject([
      { status: 0, stdout: numbers(40) },
      { status: 0, stdout: numbers(40) },
      { status: 0, stdout: "" },
    ]);
    expect(await space.query("string(/tally), count(/parcel/stamp)")).toBe("120\n200");
  },
);

test("updates whose answers were lost are looked up, not repeated", async () => {
  const space = new Workspace();
  const owner = await startOwner(space);
  const db = await space.open();
  const add = "declare variable $i external; xdmp:document-insert(concat('/', xdmp:random()), <added/>), $i";
  const answers = Array.from({ length: 150 }, (_, i) => db.xquery(add, { i }));
  await answers[20];
  await owner.kill();
  expect((await Promise.all(answers)).flat()).toEqual(answers.map((_, i) => i));
  expect(await db.xquery("count(/added)")).toEqual([150]);
});

test.for([
  { item: "$i", ending: { status: 0, stdout: numbers(300_000) } },
  { item: "xdmp:random()", ending: { status: 1, stderr: expect.stringContaining("COPPICE-INTERRUPTED") } },
])("a stream of $item is not repeated when its owner dies", async ({ item, ending }) => {
  const space = new Workspace();
  const owner = await startOwner(space);
  const guest = space.start("run", "-e", `for $i in 0 to 299999 return ${item}`);
  await new Promise((resolve) => guest.child.stdout.once("data", () => resolve(guest.child.stdout.pause())));
  await owner.kill();
  guest.child.stdout.resume();
  expect(await guest.ended).toMatchObject(ending);
});

test("an owner that is done stays for its guest's work", async () => {
  const space = new Workspace();
  const db = await space.open();
  const guest = space.start("run", "-e", 'xdmp:log("once"), xdmp:sleep(300), 1');
  await guest.logged("once");
  await db.close();
  expect(await guest.ended).toEqual({
    status: 0,
    stdout: "1\n",
    stderr: expect.stringMatching(/^[^\n]*once\n$/),
  });
});

test("commands that start together share one new folder, however long its path", async () => {
  const space = new Workspace();
  const data = join("deep".repeat(40), "data");
  const insert = (n: number): Promise<unknown> =>
    space.coppice("run", "--data", data, "-e", `xdmp:document-insert("/${n}.xml", <a/>)`);
  expect(await Promise.all([1, 2, 3, 4].map(insert))).toMatchObject(Array(4).fill({ status: 0 }));
  expect((await space.coppice("run", "--data", data, "-e", "count(/a)")).stdout).toBe("4\n");
});

test("a copy of a folder has nothing to do with the owner of the original", async () => {
  const space = new Workspace();
  const db = await space.open();
  cpSync(space.data, join(space.path, "copy"), {
    recursive: true,
    filter: (file) => !file.endsWith("-lock"),
  });
  const { stdout } = await space.coppice(
    "run",
    "--data",
    "copy",
    "-e",
    'xdmp:document-insert("/a", <a/>); count(/a)',
  );
  expect([stdout, await db.xquery("count(/a)")]).toEqual(["1\n", [0]]);
});

test("an owner whose socket was cleaned away goes on after another has taken over", async () => {
  const space = new Workspace();
  const db = await space.open();
  await db.insert("/1.xml", "<a/>");
  const store = openStore(space.data);
  rmSync(dirname(JSON.parse(store.owner().address).socket), { recursive: true });
  await store.close();
  await space.query('xdmp:document-insert("/2.xml", <a/>)');
  expect(await db.xquery("count(/a)")).toEqual([2]);
  await db.insert("/3.xml", "<a/>");
  expect(await space.query("count(/a)")).toBe("3");
});

test("closing ends a wait for tasks", async () => {
  const space = new Workspace({ "nap.xqy": "xdmp:sleep(60000)" });
  const db = await space.open();
  await db.xquery('xdmp:spawn("nap.xqy")', {}, { root: space.path });
  const refused = expect(db.waitForTasks()).rejects.toMatchObject({ code: "COPPICE-CLOSED" });
  await delay(10);
  await db.close();
  await refused;
});
