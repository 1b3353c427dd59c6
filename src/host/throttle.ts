import { setTimeout as delay } from "node:timers/promises";

const FIRST_PAUSE_MILLISECONDS = 100;
const LONGEST_PAUSE_MILLISECONDS = 2000;
export const LONGEST_WAIT_SECONDS = 10;
const MAX_NAME_LENGTH = 256;
const MEMORY_MILLISECONDS = 600_000;
const MAX_REMEMBERED = 100_000;

interface Penalty {
  failures: number;
  /** When the latest attempt had, or will have, its turn. */
  lastTurn: number;
}

/**
 * Spaces out the attempts that follow a failed login, right or wrong, so that guessing in parallel is no faster.
 * The pause doubles with each failure, and a success ends it.
 */
export class Throttle {
  private readonly penalties = new Map<string, Penalty>();

  /** Nothing if so many are waiting that it is not made. */
  async attempt(
    address: string | undefined,
    user: string,
    check: () => boolean,
  ): Promise<boolean | undefined> {
    const key = `${address} ${user.slice(0, MAX_NAME_LENGTH)}`;
    const earlier = this.penalties.get(key);
    const isPenalized = earlier !== undefined && Date.now() - earlier.lastTurn < MEMORY_MILLISECONDS;
    const penalty = isPenalized ? earlier : { failures: 0, lastTurn: Date.now() };
    if (isPenalized && !(await turnOf(penalty))) return undefined;
    const isRight = check();
    this.penalties.delete(key);
    if (isRight) return true;
    penalty.failures++;
    this.penalties.set(key, penalty);
    if (this.penalties.size > MAX_REMEMBERED)
      this.penalties.delete(this.penalties.keys().next().value as string);
    return false;
  }
}

async function turnOf(penalty: Penalty): Promise<boolean> {
  const now = Date.now();
  const pause = Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** (penalty.failures - 1), LONGEST_PAUSE_MILLISECONDS);
  const turn = Math.max(now, penalty.lastTurn + pause);
  if (turn - now > LONGEST_WAIT_SECONDS * 1000) return false;
  penalty.lastTurn = turn;
  return delay(turn - now, true);
}
