// An S3-compatible server for tests and benchmarks: SeaweedFS, in a temporary folder and on free loopback ports.
import { spawn } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { AwsClient } from "aws4fetch";
import { freePort, PASSWORD, programPath, supervise } from "./sql-servers.ts";

export const S3_KEYS = { AWS_ACCESS_KEY_ID: "coppice", AWS_SECRET_ACCESS_KEY: PASSWORD };

export interface ObjectStore {
  /** For `--blobs`. */
  urlOf(prefix: string): string;
  /** The size of each object under the prefix. */
  list(prefix: string): Promise<number[]>;
  /** Deletes the objects under the prefix. */
  lose(prefix: string): Promise<void>;
  stop(): Promise<void>;
  /** As after a crash. */
  restart(): Promise<void>;
}

const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = S3_KEYS;
const client = new AwsClient({ accessKeyId, secretAccessKey, service: "s3", retries: 0 });

export async function startObjectStore(): Promise<ObjectStore> {
  const weed = programPath("weed");
  const cwd = mkdtempSync(join(tmpdir(), "coppice-s3-"));
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }];
  writeFileSync(
    join(cwd, "s3.json"),
    JSON.stringify({ identities: [{ name: "coppice", credentials, actions: ["Admin"] }] }),
  );
  const ports = new Set<number>();
  while (ports.size < 8) ports.add(await freePort());
  const listeners = ["s3", "master", "volume", "filer"].flatMap((name) => [
    `${name}.port`,
    `${name}.port.grpc`,
  ]);
  const flags = [
    ...[...ports].map((port, index) => `-${listeners[index]}=${port}`),
    ...["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none"],
    ...["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", `-s3.localSocket=${cwd}/s3.sock`],
    ...[
      `-dir=${cwd}`,
      `-filer.localSocket=${cwd}/filer.sock`,
      "-volume.max=64",
      "-master.volumeSizeLimitMB=512",
    ],
  ];
  const env = { HOME: cwd };
  const start = () =>
    spawn(weed, ["-logtostderr", "server", ...flags], {
      cwd,
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
  const control = await supervise(start, "Start Seaweed S3 API Server", cwd, "SIGKILL");
  const endpoint = `http://127.0.0.1:${[...ports][0]}`;
  await putWhenReady(`${endpoint}/stands`);
  // After its first object, a new server takes none for 15 seconds.
  for (const name of ["first", "second"]) await putWhenReady(`${endpoint}/stands/${name}`, name);
  const listed = async (prefix: string, field: "Key" | "Size"): Promise<string[]> => {
    const response = await client.fetch(`${endpoint}/stands?list-type=2&max-keys=10000&prefix=${prefix}/`);
    if (!response.ok) throw new Error(`The listing was answered with ${response.status}`);
    return Array.from((await response.text()).matchAll(RegExp(`<${field}>([^<]+)`, "g")), ([, text]) => text);
  };
  return {
    ...control,
    urlOf: (prefix) => `s3://stands/${prefix}?endpoint=${endpoint}`,
    list: async (prefix) => (await listed(prefix, "Size")).map(Number),
    async lose(prefix) {
      for (const key of await listed(prefix, "Key"))
        await client.fetch(`${endpoint}/stands/${key}`, { method: "DELETE" });
    },
  };
}

async function putWhenReady(url: string, body?: string): Promise<void> {
  for (let tries = 0; tries < 600; tries++) {
    const response = await client.fetch(url, { method: "PUT", body }).catch(() => undefined);
    if (response?.ok) return;
    await delay(100);
  }
  throw new Error("SeaweedFS takes no objects");
}
