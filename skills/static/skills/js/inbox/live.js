// Keeps the parts of a page that are marked `data-live` current, and the count in the tab's title.
// An inbox page asks for itself again, and any other page asks for the top bar's count alone.

const link = document.getElementById("inbox-link");
const notice = document.getElementById("not-live");
let etag = document.querySelector("meta[name=etag]")?.content;
const url = etag ? location.href : link.dataset.url;
const [PAUSE_MS, HIDDEN_PAUSE_MS] = etag ? [2_000, 10_000] : [15_000, 30_000];
const TIMEOUT_MS = 15_000;
const TROUBLES = {
  403: "Your role no longer has the inbox.",
  404: "This is no longer here. It may have been erased.",
};

let timer;
let latest = 0;
let sign = "";

/** Ask now, and again after a pause. */
export async function refresh() {
  clearTimeout(timer);
  const mine = ++latest;
  const isLatest = () => mine === latest;
  const trouble = await update(isLatest).catch(() => "The server cannot be reached. Trying again…");
  if (!isLatest()) return;
  if (notice && notice.textContent !== trouble) Object.assign(notice, { textContent: trouble, hidden: !trouble });
  schedule();
}

/** Gives what went wrong, or an empty string. */
async function update(isLatest) {
  const response = await fetch(url, {
    headers: etag ? { "If-None-Match": etag } : {},
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 304) return "";
  if (response.type === "opaqueredirect") return "You have been logged out. Log in again in another tab.";
  if (!response.ok) return TROUBLES[response.status] ?? `The server failed (error ${response.status}). Trying again…`;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const { Idiomorph } = await import("../../vendor/idiomorph-0.8.0/idiomorph.esm.js");
  if (!isLatest()) return "";
  etag = response.headers.get("ETag");
  document.dispatchEvent(new Event("inbox:updating"));
  // Morphing keeps the nodes that are unchanged, and with them the focus and any selected text.
  for (const part of page.querySelectorAll("[data-live]")) {
    Idiomorph.morph(document.getElementById(part.id), part);
    htmx.process(document.getElementById(part.id));
  }
  document.dispatchEvent(new Event("inbox:updated"));
  showCount();
  return "";
}

function schedule() {
  timer = setTimeout(refresh, document.hidden ? HIDDEN_PAUSE_MS : PAUSE_MS);
}

function showCount() {
  const waiting = Number(link.dataset.waiting);
  const title = document.title.startsWith(sign) ? document.title.slice(sign.length) : document.title;
  sign = waiting ? `(${waiting}) ` : "";
  document.title = sign + title;
}

document.addEventListener("visibilitychange", () => document.hidden || refresh());
showCount();
schedule();
