// Deploys a small project with ml-gradle's own deployer, twice, uses it, and undeploys it. Usage: check-ml-gradle.ts SCRATCH
import assert from "node:assert/strict";
import { PASSWORD, TestServer } from "../test/support/server.ts";
import { freePort } from "../test/support/sql-servers.ts";
import { JavaProject } from "./java-project.ts";

const deployer = new JavaProject("ml-gradle", process.argv[2]);
const server = new TestServer({});
const restPort = await freePort();

async function run(goal: "deploy" | "undeploy", inBatches: boolean): Promise<void> {
  const properties = {
    ...{
      mlHost: "127.0.0.1",
      mlUsername: "admin",
      mlPassword: PASSWORD,
      mlAppName: "library",
      mlRestPort: restPort,
    },
    ...{ mlManagePort: server.port, mlAdminPort: server.port, mlAppServicesPort: server.port },
    // By default it would skip the modules that it has loaded before.
    ...{ mlDeployWithCma: inBatches, mlModuleTimestampsPath: "" },
  };
  await deployer.run(["../Deploy.java", goal], properties, "project");
  console.log(`ok: ${goal}, ${inBatches ? "in batches" : "resource by resource"}`);
}

function asAnn(path: string, init?: RequestInit): Promise<Response> {
  const headers = { Authorization: `Basic ${btoa(`ann:${PASSWORD}`)}`, Connection: "close" };
  return fetch(`http://127.0.0.1:${restPort}${path}`, { ...init, headers });
}

/** The names of each kind of resource. */
function resources(): Promise<string[]> {
  const kinds = [
    "databases",
    "forests",
    "servers",
    "users",
    "roles",
    "privileges",
    "amps",
    "mimetypes",
    "tasks",
  ];
  return Promise.all(
    kinds.map(async (kind) =>
      String((await (await server.fetch(`/manage/v2/${kind}`)).text()).match(/(?<=<nameref>)[^<]+/g)),
    ),
  );
}

async function check(inBatches: boolean): Promise<void> {
  const before = await resources();
  await run("deploy", inBatches);
  const deployed = await resources();
  for (const [index, list] of deployed.entries()) assert.notEqual(list, before[index]);
  for (const year of [1999, 1984]) {
    const stored = await asAnn(`/v1/documents?uri=/${year}.xml`, {
      method: "PUT",
      body: `<book><year>${year}</year></book>`,
    });
    assert.equal(stored.status, 201);
  }

  await run("deploy", inBatches);
  assert.deepEqual(await resources(), deployed);
  assert.equal(await (await asAnn("/v1/resources/years")).text(), "1984 1999");
  assert.match(await (await asAnn("/v1/documents?uri=/1984.xml")).text(), /<shelved\/>/);
  console.log("ok: the project's user reads its index through its modules, on its port");

  await run("undeploy", inBatches);
  assert.deepEqual(await resources(), before);
  await assert.rejects(asAnn("/v1/ping"));
  console.log("ok: nothing of the project is left");
}

await server.create();
try {
  for (const inBatches of [true, false]) await check(inBatches);
} finally {
  await server.remove();
}
