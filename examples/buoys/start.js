// A line of buoys across the antimeridian sends a file every ten minutes. This stores a day of those
// files as they come, with three indexes, and asks about one place and one hour.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const FILES = 144;
const BUOYS = 40;
const CLI = path.join(import.meta.dirname, "../../dist/cli.js");

function writeFeed(folder) {
  mkdirSync(folder);
  for (let file = 0; file < FILES; file++) {
    const at = new Date(Date.UTC(2031, 2, 9, 0, 10 * file)).toISOString();
    const readings = Array.from({ length: BUOYS }, (_, buoy) => {
      const longitude = ((340 + buoy) % 360) - 180;
      const wave = (10 + ((7 * file + 3 * buoy) % 40)) / 10;
      return `<reading buoy="B${buoy}" at="${at}" lat="-17" lon="${longitude}" wave="${wave}"/>`;
    });
    writeFileSync(path.join(folder, `${file}.xml`), `<feed>${readings.join("")}</feed>`);
  }
}

function coppice(data, ...args) {
  console.log(`\n$ coppice ${args.join(" ")}`);
  const env = { ...process.env, COPPICE_DATA: data };
  execFileSync(process.execPath, [CLI, ...args], { cwd: import.meta.dirname, env, stdio: "inherit" });
}

const scratch = mkdtempSync(path.join(tmpdir(), "coppice-buoys-"));
const [feed, data] = [path.join(scratch, "feed"), path.join(scratch, "data")];
try {
  writeFeed(feed);
  coppice(data, "config", "apply", "indexes.json");
  coppice(data, "load", feed);
  coppice(data, "explain", "swell.xqy");
  coppice(data, "run", "swell.xqy");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
