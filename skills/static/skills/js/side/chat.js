// The test chat. The server renders each turn; the conversation's state is a token on #chat-now.
import "../diagram/flow-diagram.js";
import { complain, element } from "../dom.js";
import { catchUp, saveNow } from "../editor/draft.js";

const byId = (id) => document.getElementById(id);
const [chat, log, extras] = ["test-chat", "chat-log", "chat-extras"].map(byId);
const box = byId("chat-composer").elements.text;
const diagram = document.querySelector("#side-panel flow-diagram");
const welcome = byId("chat-now").cloneNode(true);

extras.elements.time_zone.append(...Intl.supportedValuesOf("timeZone").map((value) => element("option", { value }, value.replaceAll("_", " "))));

async function takeTurn(form, submitter) {
  const values = new FormData(form, submitter);
  for (const [name, value] of new FormData(extras)) values.append(name, value);
  const before = byId("chat-now");
  values.set("token", before.dataset.token ?? "");
  // Emptied at once, so that the next message can be typed while this one is under way.
  const typed = values.get("text");
  if (typed) box.value = "";
  try {
    await send(values, before);
  } finally {
    if (before.isConnected && typed) box.value ||= typed;
  }
  if (!before.isConnected) showLatest();
}

async function send(values, target) {
  try {
    await saveNow();
    await catchUp(); // the chat tries the stored draft, so the form must show it
  } catch {
    complain("The draft is not saved, so it cannot be tried yet.");
    return;
  }
  if (!target.isConnected) return;
  byId("chat-problems").replaceChildren();
  // The page itself reports a request that failed.
  await htmx.ajax("POST", chat.dataset.url, { source: log, target, swap: "outerHTML settle:0ms", values }).catch(() => {});
}

/** Says so once a turn takes long, as it may with a model. Gives the function that ends this. */
function showWaiting(button) {
  const [isRealCall, words] = [button?.value === "call", button?.textContent];
  if (isRealCall) [button.ariaBusy, button.textContent] = ["true", "Calling…"];
  const [notice, seconds, began] = [byId("chat-waiting"), element("span", { "aria-hidden": "true" }), Date.now()];
  const timer = setInterval(() => {
    seconds.textContent = ` ${Math.round((Date.now() - began) / 1000)} s`;
    if (!seconds.isConnected) notice.append(`Waiting for ${isRealCall ? "the tool" : notice.dataset.hasModel ? "the model" : "the reply"}…`, seconds);
  }, 1000);
  return () => {
    clearInterval(timer);
    if (isRealCall) [button.ariaBusy, button.textContent] = [null, words];
    notice.replaceChildren();
  };
}

function showLatest() {
  const now = byId("chat-now");
  diagram.light(JSON.parse(now.dataset.trail ?? "{}"));
  const hadFocus = document.activeElement === document.body || chat.contains(document.activeElement);
  const call = now.querySelector(".chat-call");
  byId("chat-composer").hidden = Boolean(call);
  if (hadFocus) (call?.querySelector("[name=result_value]") ?? box).focus({ preventScroll: true });
  scrollToLatest();
}

function scrollToLatest() {
  const call = log.querySelector(".chat-call");
  log.scrollTop = call ? call.offsetTop - 8 : log.scrollHeight;
}

function addRow(button) {
  const row = button.previousElementSibling.cloneNode(true);
  const [name, value] = row.children;
  name.value = value.value = "";
  value.ariaLabel = "Value";
  button.before(row);
  name.focus();
}

chat.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.target === extras || log.ariaBusy) return;
  log.ariaBusy = "true";
  const stopWaiting = showWaiting(event.submitter);
  await takeTurn(event.target, event.submitter).finally(() => {
    log.ariaBusy = null;
    stopWaiting();
  });
});

chat.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("[data-add-row]")) addRow(button);
  if (button?.matches("[data-go-to-step]")) {
    button.dispatchEvent(new CustomEvent("step-selected", { bubbles: true, detail: { id: button.dataset.goToStep } }));
  }
});

// An open drawer takes its room from the top of the conversation, not from the latest message.
chat.querySelector(".chat-foot").addEventListener("toggle", scrollToLatest, { capture: true });

extras.addEventListener("input", () => {
  const given = [...new FormData(extras)].filter(([name, value]) => name !== "context_name" && value.trim());
  byId("chat-extras-count").textContent = given.length || "";
});

byId("chat-restart").addEventListener("click", () => {
  htmx.trigger(log, "htmx:abort");
  log.replaceChildren(welcome.cloneNode(true));
  for (const id of ["chat-problems", "chat-data", "chat-data-count"]) byId(id).replaceChildren();
  showLatest();
  box.focus({ preventScroll: true });
});
