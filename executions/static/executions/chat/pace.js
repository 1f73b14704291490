// When to ask the server again. All times are in milliseconds.

const between = (least, value, most) => Math.min(Math.max(least, value), most);

/** `quietFor` is the time since anything was said. */
export function pollDelay({ isReplyDue, hasPerson, isWatched, quietFor }) {
  if (isReplyDue) return isWatched ? between(150, quietFor / 4, 2_000) : between(3_000, quietFor / 4, 10_000);
  if (hasPerson) return isWatched ? between(3_000, quietFor / 10, 10_000) : between(10_000, quietFor / 5, 30_000);
  return isWatched ? between(5_000, quietFor / 2, 60_000) : between(60_000, quietFor, 300_000);
}

/** Spread out, so that the chats which lost a server do not all come back at once. */
export const retryDelay = (failures) => Math.min(500 * 2 ** failures, 20_000) * (0.5 + Math.random() / 2);

/** Runs a task, one run at a time. The task returns the time until its next run, or null to rest. */
export class Repeater {
  #task;
  #timer;
  #isRunning = false;
  #isWanted = false;

  constructor(task) {
    this.#task = task;
  }

  async runNow() {
    this.#isWanted = true;
    if (this.#isRunning) return;
    clearTimeout(this.#timer);
    [this.#isRunning, this.#isWanted] = [true, false];
    const delay = await this.#task().finally(() => (this.#isRunning = false));
    if (this.#isWanted) this.runNow();
    else if (delay !== null) this.#timer = setTimeout(() => this.runNow(), delay);
  }
}
