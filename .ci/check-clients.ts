// Runs MarkLogic's Java clients against `coppice serve`. Usage: check-clients.ts SCRATCH NAME...
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { generateWeather } from "../bench/generate/weather.ts";
import { createRandom } from "../bench/generate/random.ts";
import { PASSWORD, TestServer } from "../test/support/server.ts";
import { JavaProject } from "./java-project.ts";

const [scratch, ...names] = process.argv.slice(2);
const FILES = 300;
/** mlcp's XStream is older than Java's modules. */
const OPENS = [
  "base/java.util",
  "base/java.lang",
  "base/java.lang.reflect",
  "base/java.text",
  "desktop/java.awt.font",
].map((name) => `--add-opens=java.${name}=ALL-UNNAMED`);

const server = new TestServer({
  args: ["--root", "modules"],
  files: { "modules/store.xqy": "declare variable $uri external; xdmp:document-insert($uri, <a/>)" },
});

async function expectItems(
  what: string,
  query: string,
  expected: readonly unknown[],
  parameters = "",
): Promise<void> {
  assert.deepEqual(await server.query(query, {}, parameters), expected.map(String), what);
  console.log(`ok: ${what}`);
}

async function xcc(project: JavaProject): Promise<void> {
  for (const isHttp of [false, true]) {
    console.log(`XCC in ${isHttp ? "HTTP" : "its own dialect"}`);
    const args = ["Check.java", String(server.port), PASSWORD, `/${isHttp}/`];
    console.log(await project.run(args, { "xcc.httpcompliant": isHttp, "file.encoding": "UTF-8" }));
  }
}

async function javaClient(project: JavaProject): Promise<void> {
  console.log(await project.run(["Check.java", String(server.port), PASSWORD], { "file.encoding": "UTF-8" }));
}

async function mlcp(project: JavaProject): Promise<void> {
  const [files, archive] = ["files", "archive"].map((name) => join(project.folder, name));
  mkdirSync(files);
  for (let n = 0; n < FILES; n++)
    writeFileSync(join(files, `${n}.${n % 2 ? "xml" : "json"}`), n % 2 ? `<n>${n}</n>` : `{"n":${n}}`);
  const run = (command: string, options: object): Promise<string> => {
    const login = {
      mode: "local",
      host: "127.0.0.1",
      port: server.port,
      username: "admin",
      password: PASSWORD,
    };
    const flags = Object.entries({ ...login, ...options }).flatMap(([name, value]) => [
      `-${name}`,
      String(value),
    ]);
    const properties = {
      BUNDLE_ARTIFACT: "apache",
      CONTENTPUMP_HOME: project.folder,
      "hadoop.tmp.dir": project.folder,
    };
    return project.run([...OPENS, "com.marklogic.contentpump.ContentPump", command, ...flags], properties);
  };
  const summary = `let $all := collection("pumped")
    return (count($all), sum($all/n), count($all[xdmp:node-permissions(.)/*:role-id = xdmp:role("rest-reader")]))`;
  const expected = [FILES, (FILES * (FILES - 1)) / 2, FILES];

  await run("import", {
    input_file_path: files,
    output_collections: "pumped",
    output_permissions: "rest-reader,read",
  });
  await expectItems("mlcp imports a folder", summary, expected);

  await run("export", { output_type: "archive", output_file_path: archive, collection_filter: "pumped" });
  await server.configure({ "database-name": "Copy" });
  const zips = readdirSync(archive).filter((name) => name.endsWith(".zip"));
  const cli = join(import.meta.dirname, "../dist/cli.js");
  execFileSync(process.execPath, [cli, "load", "--data", server.data, "--database", "Copy", ...zips], {
    cwd: archive,
  });
  await expectItems("mlcp exports an archive that coppice loads", summary, expected, "?database=Copy");
}

async function calabash(project: JavaProject): Promise<void> {
  const pipeline = resolve(process.env.SHARED ?? "../shared", "seeds/programs/insert-weather-by-segment.xpl");
  const folder = join(project.folder, "weather");
  mkdirSync(folder);
  generateWeather(folder, 1, createRandom(1));
  const file = join(folder, readdirSync(folder)[0]);
  const login = { host: "127.0.0.1", port: server.port, user: "admin", password: PASSWORD };
  const options = Object.entries(login).map(([name, value]) => `xdb.${name}=${value}`);
  await project.run(["com.xmlcalabash.drivers.Main", "-i", `source=${file}`, pipeline, ...options]);
  const reports = readFileSync(file, "utf8").match(/<report [^>]*>/g) ?? [];
  const good = reports.filter((report) => !/type="encoded"| error=/.test(report));
  assert(good.length > 0 && good.length < reports.length);
  const stored = 'collection("http://weather.milowski.com/weather/") ! count(*/*)';
  await expectItems("XML Calabash stores the good reports", stored, [good.length]);
}

const CHECKS: Record<string, (project: JavaProject) => Promise<void>> = {
  xcc,
  "java-client": javaClient,
  mlcp,
  calabash,
};

await server.create();
try {
  for (const name of names) await CHECKS[name](new JavaProject(`clients/${name}`, scratch));
} finally {
  await server.remove();
}
