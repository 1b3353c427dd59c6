// Stands in for a receiver. A line of buoys across the antimeridian reports every ten minutes, and
// this writes six hours of their reports into inbox/, a file for each time.
import { mkdirSync, writeFileSync } from "node:fs";

const FILES = 36;
const BUOYS = 40;

mkdirSync("inbox", { recursive: true });
for (let file = 0; file < FILES; file++) {
  const at = new Date(Date.UTC(2031, 2, 9, 0, 10 * file)).toISOString();
  const readings = Array.from({ length: BUOYS }, (_, buoy) => {
    const longitude = ((340 + buoy) % 360) - 180;
    const wave = (10 + ((7 * file + 3 * buoy) % 40)) / 10;
    const fault = buoy === file ? ' fault="battery"' : "";
    return `<reading buoy="B${buoy}" at="${at}" lat="-17" lon="${longitude}" wave="${wave}"${fault}/>`;
  });
  writeFileSync(`inbox/${file}.xml`, `<feed sent="${at}">\n${readings.join("\n")}\n</feed>\n`);
}
