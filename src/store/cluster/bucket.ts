import { AwsClient } from "aws4fetch";
import { randomUUID } from "node:crypto";
import { CoppiceError } from "../../model/errors.ts";
import { type Patience, PATIENCE_MILLISECONDS, type Service } from "./patience.ts";

const DEFAULT_REGION = "us-east-1";
const FORM = "s3://bucket/prefix?region=…&endpoint=https://…";

/** What is said of an object that is gone, or too short. Amazon says 403 to those who may not list the bucket. */
const MISSING = [403, 404, 416];

class Refusal extends Error {
  readonly isPassing: boolean;

  constructor(method: string, status: number, body: string) {
    super(`${method} was answered with ${status} ${/<Code>(\w+)<\/Code>/.exec(body)?.[1] ?? ""}`.trim());
    // A store that is starting may not know its buckets yet.
    this.isPassing = status >= 500 || [404, 408, 429].includes(status);
  }
}

/** Objects in an S3-compatible store. Its credentials come from the environment, and are never recorded. */
export class Bucket implements Service {
  readonly name: string;
  private readonly base: string;
  private readonly client: AwsClient;
  private readonly patience: Patience;

  constructor(address: string, patience: Patience) {
    const { host: bucket, pathname, searchParams } = readAddress(address);
    const region = searchParams.get("region") ?? DEFAULT_REGION;
    const endpoint = searchParams.get("endpoint") ?? `https://s3.${region}.amazonaws.com`;
    const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = process.env;
    this.name = `s3://${bucket}${pathname}`;
    if (!accessKeyId || !secretAccessKey)
      throw new CoppiceError(
        "COPPICE-UNAVAILABLE",
        `Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, for ${this.name}`,
      );
    const sessionToken = process.env.AWS_SESSION_TOKEN;
    this.base = `${endpoint.replace(/\/$/, "")}/${bucket}${pathname.replace(/\/$/, "")}/`;
    this.client = new AwsClient({ accessKeyId, secretAccessKey, sessionToken, region, service: "s3" });
    this.patience = patience;
  }

  isPassing(error: Error): boolean {
    return !(error instanceof Refusal) || error.isPassing;
  }

  async put(object: string, body: Buffer): Promise<void> {
    await this.send(object, "PUT", { body });
  }

  /** Nothing if the object is missing. A store that is starting or refuses the keys says so too, so it is tried first. */
  async get(object: string, start: number, end: number): Promise<Buffer | undefined> {
    const read = (): Promise<Buffer | undefined> =>
      this.send(object, "GET", { headers: { range: `bytes=${start}-${end - 1}` } }, MISSING);
    return (await read()) ?? this.tryOut().then(read);
  }

  async delete(object: string): Promise<void> {
    await this.send(object, "DELETE", {}, [404]);
  }

  /** Resolves once the store keeps, returns and deletes an object. */
  async tryOut(): Promise<void> {
    const object = `trial-${randomUUID()}`;
    await this.put(object, Buffer.from("trial"));
    await this.send(object, "GET", {});
    await this.delete(object);
  }

  /** Gives nothing for a status among `absent`. */
  private send(
    object: string,
    method: string,
    request: { headers?: Record<string, string>; body?: Buffer },
    absent: readonly number[] = [],
  ): Promise<Buffer | undefined> {
    return this.patience.persist(this, async () => {
      const signed = await this.client.sign(this.base + object, { method, ...request });
      const response = await fetch(signed, { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.ok) return bytes;
      if (absent.includes(response.status)) return undefined;
      throw new Refusal(method, response.status, bytes.toString());
    });
  }
}

function readAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const endpoint = url?.searchParams.get("endpoint") ?? "https://";
  const isKnown = (name: string): boolean => name === "region" || name === "endpoint";
  if (address.includes("@"))
    throw new CoppiceError(
      "XDMP-ARG",
      "Give the keys for --blobs in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
    );
  if (
    url?.protocol === "s3:" &&
    url.host &&
    /^https?:\/\//.test(endpoint) &&
    [...url.searchParams.keys()].every(isKnown)
  )
    return url;
  throw new CoppiceError("XDMP-ARG", `--blobs must have the form ${FORM}`);
}
