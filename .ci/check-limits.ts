// Tries the limits of docs/limits.md that take much memory, at the limit and past it. It needs about 10 GB of memory.
// Usage: check-limits.ts SCRATCH [PART OF A NAME]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { join } from "node:path";
import type * as Library from "../src/index.ts";
import { startPostgres } from "../test/support/sql-servers.ts";

const { open } = (await import(new URL("../dist/index.js", import.meta.url).href)) as typeof Library;
const [scratch, only = ""] = process.argv.slice(2);
const MB = 2 ** 20;
const PASSWORD = "a long secret";
const ROOMY = { memoryLimit: 12_000 };

const CHECKS: Record<string, (db: Library.Database, folder: string) => Promise<void>> = {
  async "a file of 512 MB"(db, folder) {
    const file = join(folder, "large.xml");
    const record = `<r n="7">${"Some words to find. ".repeat(12)}end</r>`;
    const count = (512 * MB) / record.length - 1;
    writeFileSync(file, "<all>".padEnd(record.length - "</all>".length));
    appendFileSync(file, Buffer.alloc(count * record.length, record));
    appendFileSync(file, "</all>");
    assert.deepEqual((await db.load(file)).failures, []);
    assert.deepEqual(await db.xquery("sum(/all/r/@n)"), [7 * count]);
    assert.equal((await db.check()).ok, true);

    appendFileSync(file, "\n");
    assert.equal((await db.load(file)).failures[0].code, "XDMP-FRAGTOOLARGE");
    await assert.rejects(db.insert("/a.bin", Buffer.alloc(512 * MB + 1)), { code: "XDMP-FRAGTOOLARGE" });
  },

  async "a built document of 2,000 MB"(db) {
    // Each b takes 1 MB with its two nodes. The first leaves room for a and the document node.
    const insert = (excess: number): Promise<unknown> =>
      db.xquery(
        `declare variable $text external;
        let $b := <b>{$text}</b>
        return xdmp:document-insert("/a.xml", <a><b>{substring($text, 33 - ${excess})}</b>{(2 to 2000) ! $b}</a>)`,
        { text: "-".repeat(MB - 32) },
        ROOMY,
      );
    await assert.rejects(insert(1), { code: "XDMP-FRAGTOOLARGE" });
    await insert(0);
    assert.deepEqual(await db.xquery("string-length(/a/b[2000])", {}, ROOMY), [MB - 32]);
  },

  async "a transaction of 1,024 MB"(db) {
    // LZ4 adds 0.4% to what it cannot compress.
    const insert = (count: number): Promise<unknown> =>
      db.xquery(
        `let $bytes := doc("/random.bin")/node()
        for $n in 1 to ${count} return xdmp:document-insert("/" || $n, $bytes)`,
        {},
        ROOMY,
      );
    await db.insert("/random.bin", randomBytes(MB));
    await assert.rejects(insert(1020), { code: "COPPICE-TXNTOOLARGE" });
    await insert(1019);
    assert.deepEqual(await db.xquery('count(doc()), xdmp:binary-size(doc("/1019")/node())'), [1020, MB]);
  },

  async "a document of 200 MB in PostgreSQL"(_, folder) {
    process.env.COPPICE_HOST_FOLDER = join(folder, "host");
    const postgres = await startPostgres();
    try {
      const db = await open(postgres.url);
      const bytes = randomBytes(200 * MB);
      await assert.rejects(db.insert("/a.bin", bytes), { code: "XDMP-FRAGTOOLARGE" });
      await db.insert("/a.bin", bytes.subarray(MB));
      assert.deepEqual(await db.xquery('xdmp:binary-size(doc("/a.bin")/node())'), [199 * MB]);
      await db.close();
    } finally {
      await postgres.stop();
    }
  },

  "the server's bodies and forms": (_, folder) =>
    withServer(folder, async (port) => {
      const send = async (method: string, path: string, type: string, body: Buffer): Promise<number> => {
        const headers = { Authorization: `Basic ${btoa(`admin:${PASSWORD}`)}`, "Content-Type": type };
        return (await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body })).status;
      };
      const form = (bytes: number): Promise<number> =>
        send(
          "POST",
          "/v1/eval",
          "application/x-www-form-urlencoded",
          Buffer.from(`${"xquery=1(:".padEnd(bytes - 2, "x")}:)`),
        );
      assert.deepEqual([await form(16 * MB), await form(16 * MB + 1)], [200, 413]);
      assert.equal(
        await send("PUT", "/v1/documents?uri=/a.bin", "application/octet-stream", Buffer.alloc(512 * MB)),
        201,
      );
      const head = `PUT /v1/documents?uri=/a.bin HTTP/1.1\r\nAuthorization: Basic ${btoa(`admin:${PASSWORD}`)}\r\nContent-Length: ${512 * MB + 1}`;
      assert.match(await answerTo(connect(port, "127.0.0.1"), head), /^HTTP.1.1 413/);
    }),

  "the server's 4,096 connections": (_, folder) =>
    withServer(folder, async (port) => {
      const sockets: Socket[] = [];
      for (let count = 0; count <= 4096; count++) {
        sockets.push(connect(port, "127.0.0.1"));
        await once(sockets[count], "connect");
      }
      assert.equal(await answerTo(sockets[4096], "GET /v1/ping HTTP/1.1"), "");
      assert.match(await answerTo(sockets[4095], "GET /v1/ping HTTP/1.1"), /^HTTP/);
      for (const socket of sockets) socket.destroy();
    }),
};

async function withServer(folder: string, use: (port: number) => Promise<void>): Promise<void> {
  const cli = join(import.meta.dirname, "../dist/cli.js");
  const server = spawn(process.execPath, [cli, "serve", "--port", "0", "--data", join(folder, "served")], {
    env: { COPPICE_ADMIN_PASSWORD: PASSWORD },
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    let printed = "";
    let port: string | undefined;
    while (!(port = /Listening on \S+:(\d+)/.exec(printed)?.[1]))
      printed += String(await once(server.stdout, "data"));
    await use(Number(port));
  } finally {
    server.kill("SIGKILL");
    await once(server, "close");
  }
}

/** Empty if the server hangs up. */
function answerTo(socket: Socket, head: string): Promise<string> {
  return new Promise((resolve) => {
    if (socket.destroyed) resolve("");
    socket
      .on("data", (data) => resolve(String(data)))
      .on("close", () => resolve(""))
      .on("error", () => {});
    socket.write(`${head}\r\nHost: localhost\r\n\r\n`);
  });
}

for (const [name, check] of Object.entries(CHECKS)) {
  if (!name.includes(only)) continue;
  const folder = mkdtempSync(join(scratch, "limits-"));
  const db = await open(join(folder, "data"));
  try {
    await check(db, folder);
    console.log(`ok: ${name}`);
  } finally {
    await db.close();
    rmSync(folder, { recursive: true });
  }
}
