// Counts points in the cells of a grid.
import type { Coordinates } from "../../index/columns/values.ts";
import { firstWhere } from "../../index/sorted.ts";
import { coordinateValue } from "../../model/geo/regions.ts";
import type { LexiconCall } from "../lexicons/call.ts";
import { arranged } from "../lexicons/frequency.ts";
import { forEachDocument } from "../lexicons/lexicon.ts";
import type { Counted } from "../lexicons/tally.ts";
import { invalid, Tag } from "./tag.ts";

const MAX_DIVISIONS = 1000;

/** Its `value` numbers the cells from south to north, and in each row from west to east. */
interface Cell extends Counted<number> {
  s: number;
  w: number;
  n: number;
  e: number;
  lastDocument?: object;
}

/** A box for each cell with points: the cell itself if "gridded", else the least box around them. */
export function heatmapBoxes({ lexicons, documents, options }: LexiconCall, heatmap: Tag): Tag[] {
  const rows = linesOf(heatmap, "s", "n", "latdivs", 90);
  const columns = linesOf(heatmap, "w", "e", "londivs", 180);
  const cells = new Map<number, Cell>();
  const isGridded = options.has("gridded");
  const cellAt = (row: number, column: number): Cell => {
    const value = row * columns.length + column;
    const edges = isGridded
      ? { s: rows[row], n: rows[row + 1], w: columns[column], e: columns[column + 1] }
      : { s: Infinity, n: -Infinity, w: Infinity, e: -Infinity };
    if (!cells.has(value)) cells.set(value, { value, documents: 0, entries: 0, ...edges });
    return cells.get(value) as Cell;
  };
  forEachDocument(lexicons, documents, ([entries]) => {
    for (const { value } of entries) {
      const point = value as Coordinates;
      count(cellAt(partOf(rows, point.latitude), partOf(columns, point.longitude)), point, entries);
    }
  });
  if (isGridded && options.has("empties")) {
    for (let row = 1; row < rows.length - 2; row++)
      for (let column = 1; column < columns.length - 2; column++) cellAt(row, column);
  }
  const ordered = [...cells.values()].sort((a, b) =>
    options.descends ? b.value - a.value : a.value - b.value,
  );
  return arranged(ordered, options).map((cell) => {
    const [s, w, n, e] = [cell.s, cell.w, cell.n, cell.e].map((degrees) => String(coordinateValue(degrees)));
    return new Tag("box", [], { count: options.frequencyOf(cell), s, w, n, e });
  });
}

function count(cell: Cell, { latitude, longitude }: Coordinates, document: object): void {
  cell.s = Math.min(cell.s, latitude);
  cell.n = Math.max(cell.n, latitude);
  cell.w = Math.min(cell.w, longitude);
  cell.e = Math.max(cell.e, longitude);
  cell.entries++;
  if (cell.lastDocument !== document) cell.documents++;
  cell.lastDocument = document;
}

/** The grid's lines in one direction, between the edges of the globe: what is outside the grid has cells too. */
function linesOf(heatmap: Tag, from: string, to: string, divisions: string, edge: number): number[] {
  const [low, high, parts] = [from, to, divisions].map((name) => heatmap.number(name) ?? heatmap.lacks(name));
  if (!(low < high) || !Number.isInteger(parts) || parts < 1 || parts > MAX_DIVISIONS) {
    throw invalid(`A heatmap needs ${from} less than ${to}, and ${divisions} from 1 to ${MAX_DIVISIONS}`);
  }
  return [-edge, ...Array.from({ length: parts + 1 }, (_, at) => low + ((high - low) * at) / parts), edge];
}

function partOf(lines: readonly number[], degrees: number): number {
  return firstWhere(lines.length - 2, (at) => degrees < lines[at + 1]);
}
