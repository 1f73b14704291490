// Who is chatting, and their requests. An anonymous visitor's token is shared by the browser's tabs.
// A signed-in one's is never stored, so that nobody who uses the browser later can be them.
import { browserStore } from "./storage.js";

const TIMEOUT = 15_000;

/** `status` is 0 if no answer came. */
export class RequestFailed extends Error {
  constructor(status, retryAfter = 0) {
    super(`The chat's server answered ${status}.`);
    Object.assign(this, { status, retryAfter });
  }
}

/** `crypto.randomUUID` is missing on sites without HTTPS. */
export const randomId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join("-");

/** Only to tell one user from the next: the server checks the signature. */
export function userOf(identity) {
  if (!identity) return null;
  try {
    const claims = atob(identity.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return `user ${JSON.parse(claims).sub}`;
  } catch {
    return "unreadable";
  }
}

/** Tells users apart in storage without naming them. */
export const digestOf = (user) => [...(user ?? "")].reduce((sum, each) => (Math.imul(sum, 31) + each.codePointAt(0)) | 0, 0);

export class Visitor {
  #pass = null; // a token, and an id that stays when the token is renewed
  #entering = null;
  #hasLeft = false;

  constructor(identity) {
    this.identity = identity;
    this.user = userOf(identity);
    // What was said before signing in must not be there after signing out.
    if (identity) browserStore.set("visitor", null);
    else this.#pass = browserStore.get("visitor");
  }

  get mayHaveMessages() {
    return Boolean(this.identity || this.#pass);
  }

  /** Takes up a conversation that another tab began. False if another tab has ended this one. */
  followOtherTabs() {
    if (this.identity) return true;
    const stored = browserStore.get("visitor");
    if (this.#pass && this.#pass.id !== stored?.id) return false;
    this.#pass = stored;
    return true;
  }

  /** A newer identity of the same user, whose claims may differ. */
  renew(identity) {
    [this.identity, this.#pass] = [identity, null];
  }

  /** A late answer must not store the token again. */
  leave() {
    this.#hasLeft = true;
  }

  async request(path, body) {
    const isNew = !this.#pass;
    if (isNew) await (this.#entering ??= this.#enter().finally(() => (this.#entering = null)));
    const pass = this.#pass;
    try {
      const answer = await call(path, body, pass.token);
      if (answer.token) this.#keep({ ...pass, token: answer.token });
      return answer;
    } catch (error) {
      if (error.status !== 401) throw error;
      if (this.#pass === pass) this.#keep(null);
      if (isNew || !(body || this.identity)) throw error;
      return this.request(path, body); // the token had expired
    }
  }

  async #enter() {
    const { token } = await call("visitors/", this.identity ? { identity: this.identity } : {});
    if (!this.#pass) this.#keep({ id: randomId(), token }); // unless another tab was quicker
  }

  #keep(pass) {
    this.#pass = pass;
    if (!this.identity && !this.#hasLeft) browserStore.set("visitor", pass);
  }
}

async function call(path, body, token) {
  const noAnswer = () => Promise.reject(new RequestFailed(0));
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body && JSON.stringify(body),
    headers: { ...(body && { "Content-Type": "application/json" }), ...(token && { Authorization: `Bearer ${token}` }) },
    credentials: "omit",
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT),
  }).catch(noAnswer);
  if (!response.ok) throw new RequestFailed(response.status, 1000 * response.headers.get("Retry-After") || 0);
  return response.json().catch(noAnswer);
}
