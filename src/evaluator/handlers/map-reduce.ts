import { getHeapStatistics, setFlagsFromString } from "node:v8";
import type { Outcome } from "../../host/requests.ts";
import { driverError } from "../../mrsql/errors.ts";
import type { Chunk, MapReduceInput, Progress, WireChunk } from "../../mrsql/protocol.ts";
import { MapReduce } from "../../mrsql/script/map-reduce.ts";
import { callHost, notifyHost } from "../../pool/channel.ts";

const PROGRESS_MILLISECONDS = 100;
const OUTPUT_BYTES = 2 ** 17;
const HEAP_ROOM_BYTES = 192 * 2 ** 20;

const take = (): Chunk[] => callHost("take", undefined) as Chunk[];
const send = (bytes: Uint8Array): void => void callHost("output", bytes);
const report = (progress: Progress): void => notifyHost("progress", progress);

export async function handle(input: MapReduceInput): Promise<Outcome<"mapReduce">> {
  const job = new MapReduce(input, {
    output: input.format === "json" ? sendInPieces : send,
    log: (text) => notifyHost("log", text),
  });
  let rows = 0;
  let reportedAt = -Infinity;
  const map = (chunk: Chunk | WireChunk): void => {
    if (performance.now() - reportedAt > PROGRESS_MILLISECONDS) {
      reportedAt = performance.now();
      job.flush();
      report({ rows, isMapped: false });
      if (input.functions.reduce && !input.functions.combine) leaveRoomForValues();
    }
    job.map(chunk);
    rows += chunk.count;
  };
  if (input.postgres) {
    const { query, environment } = input.postgres;
    Object.assign(process.env, environment);
    // Without a navigator, as on Node 20, pg loads all of fetch() to learn where it runs.
    if (!("navigator" in globalThis)) Object.assign(globalThis, { navigator: { userAgent: "Node.js" } });
    const { fetchRows } = await import("../../mrsql/drivers/postgres.ts");
    await fetchRows(query, map).catch((error: unknown) =>
      Promise.reject(driverError(error, rows, query.password)),
    );
  } else {
    for (let chunks = take(); chunks.length > 0; chunks = take()) chunks.forEach(map);
  }
  report({ rows, isMapped: true });
  return { result: job.finish() };
}

/** One huge message would be copied several times over. */
function sendInPieces(bytes: Uint8Array): void {
  for (let at = 0; at < bytes.length; at += OUTPUT_BYTES) send(bytes.subarray(at, at + OUTPUT_BYTES));
}

/** Values that wait for `reduce` are no garbage. While the heap is small, V8 would look them over again and again. */
function leaveRoomForValues(): void {
  const percent = Math.round((100 * HEAP_ROOM_BYTES) / getHeapStatistics().used_heap_size);
  // With 0, V8 decides.
  setFlagsFromString(`--semi-space-growth-factor=16 --heap-growing-percent=${percent > 300 ? percent : 0}`);
}
