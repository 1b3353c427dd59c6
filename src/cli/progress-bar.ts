const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";
const IS_TERMINAL = process.stderr.isTTY === true && process.env.TERM !== "dumb";

/** Goes before whatever is written while a bar may be showing. */
export const ERASE_BAR = IS_TERMINAL ? CLEAR_LINE : "";

/** One line on standard error that is drawn again and again. It shows only on a terminal. */
export class ProgressBar {
  readonly isVisible = IS_TERMINAL;

  /** The fraction is undefined while the total is not known. */
  draw(fraction: number | undefined, text: string): void {
    const done = Math.min(1, fraction ?? 0);
    const bar = "#".repeat(Math.round(done * WIDTH)).padEnd(WIDTH, "-");
    const percentage = fraction === undefined ? "" : ` ${Math.floor(done * 100)}%`;
    this.drawText(`[${bar}]${percentage} ${text}`);
  }

  drawText(line: string): void {
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }

  clear(): void {
    if (this.isVisible) process.stderr.write(CLEAR_LINE);
  }
}
