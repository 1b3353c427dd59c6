// Statements that arrive together share a trip to an evaluator. No client may be able to tell.
import { expect, test } from "vitest";
import { partsOf, sharedServer } from "../support/server.ts";

const server = sharedServer({
  configuration: [
    { "range-element-index": [{ "scalar-type": "int", "namespace-uri": "", localname: "age" }] },
  ],
});
const NUMBERS = Array.from({ length: 40 }, (_, index) => index);

/** Each gives its result, or the code of its error. The first runs teach the server that the code is short. */
async function together(code, numbers = NUMBERS) {
  const send = async (n) => {
    const form = { xquery: `declare variable $n external; ${code}`, vars: JSON.stringify({ n }) };
    const response = await server.fetch("/v1/eval", { form });
    return response.ok
      ? (await partsOf(response)).map(({ text }) => text).join()
      : (await response.json()).errorResponse.messageCode;
  };
  for (let run = 1; run <= 4; run++) await send(-run);
  return Promise.all(numbers.map(send));
}

test("each gets its own result or error", async () => {
  expect(await together("if ($n mod 3 = 0) then 1 div 0 else $n")).toEqual(
    NUMBERS.map((n) => (n % 3 ? String(n) : "XDMP-DIVBYZERO")),
  );
});

test("updates of one document are all counted", async () => {
  await server.query('xdmp:document-insert("/count.xml", <n>0</n>)');
  const seen = await together(
    'for $old in doc("/count.xml")/n return (xdmp:node-replace($old, <n>{$old + 1}</n>), string($old))',
  );
  expect(seen.map(Number).sort((a, b) => a - b)).toEqual(NUMBERS.map((n) => n + 4));
});

test("an update that fails, or that an index refuses, takes no other with it", async () => {
  const insert =
    'xdmp:document-insert("/ages/" || $n, <age>{if ($n = 7) then "old" else $n}</age>), if ($n = 9) then error() else $n';
  const answers = await together(insert);
  expect(NUMBERS.filter((n) => answers[n] !== String(n))).toEqual([7, 9]);
  expect(await server.query("count(/age[. >= 0])")).toEqual(["38"]);
});

test("a locked document holds up only its own writer", async () => {
  const opened = await server.fetch("/v1/transactions", { method: "POST" });
  const path = opened.headers.get("Location");
  await server.query('xdmp:lock-for-update("/own/0")', {}, `?txid=${path.split("/").pop()}`);
  const insert = (n) => server.query(`xdmp:document-insert("/own/${n}", <a/>)`);
  for (const n of [97, 98, 99]) await insert(n);
  const [held, ...others] = NUMBERS.map(insert);
  await Promise.all(others);
  await server.fetch(`${path}?result=rollback`, { method: "POST" });
  await held;
  expect(await server.query('count(xdmp:directory("/own/"))')).toEqual(["43"]);
});

test("what is logged or spawned happens once", async () => {
  await together('if ($n >= 0) then xdmp:log("Logged " || $n || ".") else ()');
  await expect.poll(() => server.stderr.match(/Logged \d+\./g)?.length).toBe(NUMBERS.length);
});

test("the snapshot that reads in company name is kept", async () => {
  const path = "/v1/documents?uri=/kept.txt";
  await server.fetch(path, { method: "PUT", body: "old" });
  for (let run = 1; run <= 4; run++) await server.fetch(path);
  const [first] = await Promise.all(NUMBERS.map(() => server.fetch(path)));
  await server.fetch(path, { method: "PUT", body: "new" });
  const again = await server.fetch(`${path}&timestamp=${first.headers.get("ML-Effective-Timestamp")}`);
  expect(await again.text()).toBe("old");
});
