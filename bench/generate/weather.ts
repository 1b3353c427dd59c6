import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "./random.ts";

const MINUTE = 60_000;
const APRS_NAMESPACE = "http://weather.milowski.com/V/APRS/";
const SERVERS = ["cwop.tssg.org", "cwop1.example.org", "cwop2.example.org"];
const FIRST_SEGMENT = Date.UTC(2012, 3, 11);
const SEGMENT = 5 * MINUTE;
const REGIONS = [
  { stations: 3000, latitude: [30, 45], longitude: [-95, -71] }, // eastern USA
  { stations: 2400, latitude: [31, 49], longitude: [-124, -95] }, // western USA
  { stations: 2000, latitude: [37, 60], longitude: [-9, 28] }, // Europe
  { stations: 560, latitude: [-55, 70], longitude: [-177, 177] }, // anywhere
  { stations: 20, latitude: [-20, -15], longitude: [178, 179.99] }, // west of the antimeridian
  { stations: 20, latitude: [-20, -15], longitude: [-179.99, -178] }, // east of it
] as const;

interface Station {
  name: string;
  latitude: string;
  longitude: string;
  baseTemperature: number;
}

const isoDateTime = (milliseconds: number) => `${new Date(milliseconds).toISOString().slice(0, 19)}Z`;

function createStations(random: Random): Station[] {
  const stations: Station[] = [];
  for (const region of REGIONS) {
    for (let i = 0; i < region.stations; i++) {
      const latitude = random.between(region.latitude[0], region.latitude[1]);
      stations.push({
        name: `CW${String(stations.length).padStart(4, "0")}`,
        latitude: latitude.toFixed(5),
        longitude: random.between(region.longitude[0], region.longitude[1]).toFixed(5),
        baseTemperature: Math.round(92 - Math.abs(latitude)),
      });
    }
  }
  return stations;
}

function reportXml(station: Station, received: number, random: Random): string {
  const from = `from="${station.name}"`;
  const position = `latitude="${station.latitude}" longitude="${station.longitude}"`;
  const time = `received="${isoDateTime(received)}"`;
  const kind = random.int(1, 200);
  if (kind === 1) return `<report ${from} type="weather" ${time} error="Cannot parse position"/>`;
  if (kind <= 3) return `<report ${from} type="encoded" ${position} ${time}/>`;

  const at = Math.floor(received / MINUTE - random.int(0, 3)) * MINUTE;
  const localHour = (received / (60 * MINUTE) + Number(station.longitude) / 15) % 24;
  const hoursFromPeak = Math.abs(((localHour + 21) % 24) - 12); // warmest at 15:00
  const temperature = Math.round(station.baseTemperature + 9 - 1.5 * hoursFromPeak) + random.int(-3, 3);
  const wind = random.int(0, 25);
  const rain = random.chance(0.1) ? random.int(1, 30) : 0;
  return (
    `<report ${from} type="weather" ${position} ${time} at="${isoDateTime(at)}"` +
    ` wind-dir="${random.int(0, 359)}" wind-speed="${wind}" wind-gust="${wind + random.int(0, 10)}"` +
    ` temperature="${temperature}" rain-hour="${rain}" rain-midnight="${rain * random.int(1, 4)}"` +
    ` humidity="${random.int(15, 100)}" pressure="${random.int(9850, 10350)}"/>`
  );
}

export const FILES_PER_DAY = (SERVERS.length * 24 * 60 * MINUTE) / SEGMENT;

export function generateWeather(folder: string, size: number, random: Random): void {
  const writeNext = weatherWriter(random);
  for (let i = 0; i < size; i++) writeNext(folder);
}

/**
 * Each call writes the next file: five minutes of reports from one of three servers, 450 to 1,600 of
 * them. It returns the time at which they end.
 */
export function weatherWriter(random: Random): (folder: string) => Date {
  const stations = createStations(random);
  let written = 0;
  return (folder) => {
    const i = written++;
    const source = SERVERS[i % SERVERS.length];
    const start = FIRST_SEGMENT + Math.floor(i / SERVERS.length) * SEGMENT;
    const reports = Array.from({ length: random.int(450, 1600) }, () => start + random.int(0, 299) * 1000)
      .sort((a, b) => a - b)
      .map((received) => reportXml(random.pick(stations), received, random));
    const open = `<aprs xmlns="${APRS_NAMESPACE}" source="${source}" start="${isoDateTime(start)}">`;
    const name = `${source}-${isoDateTime(start).replaceAll(":", "")}.xml`;
    writeFileSync(join(folder, name), `${open}\n${reports.join("\n")}\n</aprs>\n`);
    return new Date(start + SEGMENT);
  };
}
