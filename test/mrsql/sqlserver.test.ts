// No SQL Server runs here. tedious talks to a stand-in, which gives fixed answers in the TDS protocol.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import type { Job } from "../../src/index.ts";
import { library } from "../support/command.ts";

const [RPC, LOGIN, PRELOGIN] = [3, 16, 18];
const HEADER_BYTES = 8;

const hex = (digits: string) => Buffer.from(digits.replaceAll(" ", ""), "hex");
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const littleEndian = (value: bigint, bytes: number) =>
  hex(value.toString(16).padStart(bytes * 2, "0")).reverse();
const sized = (...parts: Buffer[]) => Buffer.concat([Buffer.of(Buffer.concat(parts).length), ...parts]);

const DONE = hex("fd 0000 0000 0000000000000000");
const ANSWERS: Record<number, Buffer> = {
  // The version, and "encryption is not supported".
  [PRELOGIN]: hex("00 000b 0006 01 0011 0001 ff 100000000000 02"),
  [LOGIN]: Buffer.concat([hex("ad 0a00 01 74000004 00 10000000"), DONE]),
};

type Column = [name: string, typeInfo: string, cell: Buffer];

const DAY = littleEndian(733_467n, 3);
const TIME = littleEndian(846_001_234_567n, 5);
const decimal = (unscaled: bigint): Column => [
  "price",
  "6a 09 13 02",
  sized(Buffer.of(1), littleEndian(unscaled, 8)),
];
const COLUMNS: Column[] = [
  ["big", "26 08", sized(littleEndian(4611686018427387905n, 8))],
  ["absent", "26 04", sized()],
  decimal(1250n),
  ["single", "6d 04", sized(Buffer.from(Float32Array.of(0.1).buffer))],
  ["flag", "68 01", sized(Buffer.of(1))],
  ["day", "28", sized(DAY)],
  ["clock", "29 07", sized(TIME)],
  ["moment", "2a 07", sized(TIME, DAY)],
  ["zoned", "2b 07", sized(TIME, DAY, hex("1c02"))],
  ["data", "a5 1000", hex("0300 00ff10")],
];

function result(columns: Column[], rows: number): Buffer {
  const described = columns.flatMap(([name, type]) => [
    hex(`00000000 0100 ${type}`),
    Buffer.of(name.length),
    utf16(name),
  ]);
  const row = Buffer.concat([hex("d1"), ...columns.map(([, , cell]) => cell)]);
  return Buffer.concat([
    hex("81"),
    littleEndian(BigInt(columns.length), 2),
    ...described,
    ...Array<Buffer>(rows).fill(row),
    DONE,
  ]);
}

/** With `cutAt`, it hangs up after that many bytes of the answer. */
async function run(answer: Buffer, job: Job = {}, cutAt = Infinity) {
  const requests: Buffer[] = [];
  const server = createServer((socket) => {
    let input = Buffer.alloc(0);
    socket.on("error", () => {});
    socket.on("data", (data) => {
      input = Buffer.concat([input, data]);
      if (input.length < HEADER_BYTES || input.length < input.readUInt16BE(2)) return;
      const body = input[0] === RPC ? answer : (ANSWERS[input[0]] ?? DONE);
      requests.push(input);
      input = Buffer.alloc(0);
      for (let at = 0; at < body.length; at += 4000) {
        if (at > cutAt) return void socket.end();
        const packet = Buffer.concat([hex("04 00 0000 0000 01 00"), body.subarray(at, at + 4000)]);
        packet[1] = Number(at + 4000 >= body.length);
        packet.writeUInt16BE(packet.length, 2);
        socket.write(packet);
      }
    });
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const driver = `sqlserver://clerk:secret@127.0.0.1:${(server.address() as AddressInfo).port}/shop?encrypt=false`;
  return { output: await library.mrsql({ driver, query: "select", ...job }), requests };
}

test("converts tedious's values, binds parameters, and never commits", async () => {
  const { output, requests } = await run(result(COLUMNS, 1), { params: [1, "oak"] });
  expect(output).toEqual([
    {
      big: 4611686018427387905n,
      absent: null,
      price: 12.5,
      single: 0.1,
      flag: true,
      day: "2009-03-02",
      clock: "23:30:00.1234567",
      moment: "2009-03-02T23:30:00.1234567",
      zoned: "2009-03-02T23:30:00.1234567Z",
      data: "AP8Q",
    },
  ]);
  const [SETTINGS, TRANSACTION] = [1, 14];
  expect(requests.map(([type]) => type)).toEqual([PRELOGIN, LOGIN, SETTINGS, TRANSACTION, RPC]);
  expect(requests[4].includes(utf16("@p1 bigint, @p2 nvarchar"))).toBe(true);
});

test("streams many rows, and fails if they are cut short", async () => {
  const answer = result(COLUMNS, 20_000);
  const job = { reduce: "rows => rows.length" };
  expect((await run(answer, job)).output).toBe(20_000);
  await expect(run(answer, job, 200_000)).rejects.toMatchObject({ code: "COPPICE-SQL" });
});

test("refuses a decimal that tedious may have changed", async () => {
  await expect(run(result([decimal(1234567890123456789n)], 1))).rejects.toThrow('Row 1, column "price"');
});
