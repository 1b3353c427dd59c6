// The script that one would write without coppice: fetch every row with pg, then map and reduce over the array.
import { readFileSync } from "node:fs";
import pg from "pg";

process.env.TZ = "UTC";
const isTuned = process.argv[3] === "--tuned";
if (isTuned) {
  // pg then makes no Date, and its rows need no converting.
  pg.types.setTypeParser(pg.types.builtins.DATE, (text) => text);
  pg.types.setTypeParser(pg.types.builtins.NUMERIC, Number);
}

/** By default pg gives a Date for a date, and a string for a decimal. */
function convert(row) {
  row.day = row.day.toISOString().slice(0, 10);
  row.open = Number(row.open);
  row.close = Number(row.close);
  return row;
}

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));
const client = new pg.Client(job.driver);
await client.connect();
const { rows } = await client.query(job.query);
await client.end();

const values = [];
const groups = {};
const emit = job.combine ? (key, value) => (groups[key] ??= []).push(value) : (value) => values.push(value);
const [map, reduce] = new Function("emit", `return [${job.map}, ${job.reduce}]`)(emit);
for (const row of rows) map(isTuned ? row : convert(row));

if (job.combine) for (const key in groups) groups[key] = reduce(key, groups[key]);
console.log(JSON.stringify(job.combine ? groups : reduce ? reduce(values) : values));
