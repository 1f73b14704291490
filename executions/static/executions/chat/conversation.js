// Keeps one visitor's transcript in step with the server: sends what is typed, in order, and polls.
import { pollDelay, Repeater, retryDelay } from "./pace.js";
import { browserStore, tabStore } from "./storage.js";
import { Transcript } from "./transcript.js";
import { randomId, RequestFailed } from "./visitor.js";

// The names of the words that explain a failure. Any other is "offline".
const PROBLEMS = { 401: "signed_out", 403: "unavailable", 404: "unavailable", 429: "busy" };
const NEVER_ACCEPTED = [400, 409, 413, 422];

export class Conversation {
  transcript = new Transcript();
  state = "bot";
  isReplyDue = false;
  hasHistory = false; // all that was said before this page has come

  #onChange;
  #isWatched;
  #isOver = false;
  #cursor = "";
  #lastSaid = performance.now();
  #sending = { failures: 0, repeater: new Repeater(() => this.#attempt(this.#sending, () => this.#sendNext())) };
  #polling = { failures: 0, repeater: new Repeater(() => this.#attempt(this.#polling, () => this.#poll())) };

  constructor(visitor, { onChange, isWatched }) {
    this.visitor = visitor;
    this.#onChange = onChange;
    this.#isWatched = isWatched;
    this.hasHistory = !visitor.mayHaveMessages;
    const outbox = tabStore.get("outbox");
    if (outbox?.user === visitor.user) outbox.bodies.forEach((body) => this.transcript.addTyped(body));
    this.#saveOutbox();
  }

  get hasPerson() {
    return this.state === "waiting" || this.state === "with_agent";
  }

  get problem() {
    return this.#sending.problem ?? this.#polling.problem;
  }

  /** `language` is never sent: the engine would then stop judging it from what is typed. */
  send(fields) {
    const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    this.transcript.addTyped({ ...fields, message_id: randomId(), time_zone });
    this.#changed();
    this.#sending.repeater.runNow();
  }

  async rate(message, helpful) {
    const before = message.helpful;
    message.helpful = helpful;
    this.#changed();
    await this.visitor.request("ratings/", { message: message.id, helpful }).catch(() => (message.helpful = before));
    this.#changed();
  }

  /** Stops waiting, since there may be news or a connection. */
  catchUp() {
    this.#sending.repeater.runNow();
    this.#polling.repeater.runNow();
  }

  end() {
    this.#isOver = true;
    this.visitor.leave();
    tabStore.set("outbox", null);
  }

  async #sendNext() {
    const [message] = this.transcript.unsent;
    if (!message) return null;
    try {
      await this.visitor.request("messages/", message.body);
    } catch (error) {
      if (!NEVER_ACCEPTED.includes(error.status)) throw error;
      message.delivery = "refused";
      return 0;
    }
    message.delivery = "accepted";
    this.isReplyDue = true;
    this.#lastSaid = performance.now();
    browserStore.set("activity", randomId()); // the other tabs poll when it changes
    this.#polling.repeater.runNow();
    return 0;
  }

  async #poll() {
    if (!this.visitor.mayHaveMessages) return null;
    const asked = performance.now();
    const page = await this.visitor.request(`messages/?after=${encodeURIComponent(this.#cursor)}`);
    this.isReplyDue = page.reply_due || (this.isReplyDue && this.#lastSaid > asked);
    if (page.restarted) this.transcript.keepOnlyUnsent();
    for (const message of page.results) this.transcript.addReceived(message, { isHistory: !this.hasHistory });
    if (page.results.length) this.#lastSaid = performance.now();
    [this.#cursor, this.state] = [page.cursor, page.state];
    if (page.has_more) return 0;
    this.hasHistory = true;
    if (!this.transcript.messages.length && !this.isReplyDue) return null;
    const { isReplyDue, hasPerson } = this;
    return pollDelay({ isReplyDue, hasPerson, isWatched: this.#isWatched(), quietFor: performance.now() - this.#lastSaid });
  }

  /** Takes one step of sending or polling, and returns the time until the next. */
  async #attempt(work, step) {
    if (this.#isOver) return null;
    try {
      const delay = await step();
      Object.assign(work, { failures: 0, problem: null });
      return delay;
    } catch (error) {
      if (!(error instanceof RequestFailed)) throw error;
      work.failures++;
      // A first failure is not worth a warning: a token may have expired, or a worker restarted.
      if (work.failures > 1 || error.retryAfter || !navigator.onLine) work.problem = PROBLEMS[error.status] ?? "offline";
      if (work.problem === "signed_out") return null; // until the site gives a new identity
      return Math.max(error.retryAfter, retryDelay(work.failures));
    } finally {
      this.#changed();
    }
  }

  #changed() {
    if (this.#isOver) return;
    this.#saveOutbox();
    this.#onChange();
  }

  /** What was typed may be a secret, so it is kept for this tab alone, and only until the server has it. */
  #saveOutbox() {
    const bodies = this.transcript.unsent.map((message) => message.body);
    tabStore.set("outbox", bodies.length ? { user: this.visitor.user, bodies } : null);
  }
}
