import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Random } from "./random.ts";

const KIDS_PER_FOLDER = 1000;
const NAMES = `Jane Josh Michael Lila Amara Ben Chen Dara Elif Femi Greta Hugo Ines Jun Kofi Lena
  Mateo Nia Omar Priya Quinn Rosa Sven Tariq Uma Vera Wei Ximena Yusuf Zoë`.split(/\s+/);
const TOY_STYLES = "Wooden Clockwork Plush Magnetic Tin Giant Pocket Musical Glowing Flying".split(" ");
const TOY_KINDS = "Train Robot Bear Puzzle Kite Castle Boat Drum Rocket Dinosaur".split(" ");

/** A file for each kid, three in four of them nice, and toys.xml with 100 toys. */
export function generateKids(folder: string, size: number, random: Random): void {
  const toys = TOY_STYLES.flatMap((style) => TOY_KINDS.map((kind) => `  <toy>${style} ${kind}</toy>\n`));
  writeFileSync(join(folder, "toys.xml"), `<toys>\n${toys.join("")}</toys>\n`);
  for (let i = 0; i < size; i++) {
    const subfolder = join(folder, String(Math.floor(i / KIDS_PER_FOLDER)).padStart(4, "0"));
    if (i % KIDS_PER_FOLDER === 0) mkdirSync(subfolder, { recursive: true });
    const isNice = random.chance(0.75);
    const xml = `<kid><name>${random.pick(NAMES)}</name><${isNice ? "nice" : "naughty"}/></kid>\n`;
    writeFileSync(join(subfolder, `kid-${String(i).padStart(7, "0")}.xml`), xml);
  }
}
