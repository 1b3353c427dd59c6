import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Body } from "../../evaluator/operations/documents/body.ts";
import { makeScratch, removeAbandoned, removeScratch } from "../../store/scratch.ts";
import { ANY_SIZE, type BodyLimit } from "../body.ts";
import type { Call } from "../call.ts";

const MAX_HELD_BYTES = 1024 * 1024;
const SCRATCH = "body";

/** Those that a server had in the data folder when it was killed. */
export function removeAbandonedBodies(folder: string): void {
  removeAbandoned(folder, SCRATCH);
}

/** Gives `work` the request's body, for an operation. A large one waits in a private file. */
export async function withBody<Result>(
  call: Call,
  work: (body: Body) => Promise<Result>,
  limit: BodyLimit = ANY_SIZE,
): Promise<Result> {
  const type = call.header("content-type") ?? "";
  if (Number(call.header("content-length")) <= MAX_HELD_BYTES)
    return work({ type, data: await call.bytes(limit) });
  const stream = call.stream(limit);
  const held: Buffer[] = [];
  for (let length = 0; length <= MAX_HELD_BYTES;) {
    const next = await stream.next();
    if (next.done) return work({ type, data: Buffer.concat(held) });
    held.push(next.value);
    length += next.value.length;
  }
  const folder = makeScratch(call.session.folderPath, SCRATCH);
  try {
    const file = join(folder, "body");
    await pipeline(async function* () {
      yield* held.splice(0);
      yield* stream;
    }, createWriteStream(file));
    return await work({ type, data: { file } });
  } finally {
    removeScratch(folder);
  }
}
