// One conversation: the box that the agent writes in, and following the newest message.
import { refresh } from "./live.js";

const form = document.getElementById("composer");
const box = form.elements.text;
const log = document.getElementById("log");
const hasKeyboard = matchMedia("(pointer: fine)").matches;
const NEAR_END_PX = 60;

// The same words keep their id until they are known to be sent, so sending again adds nothing.
let sending = null;
let wasAtEnd = true;

function scrollToEnd() {
  log.scrollTop = log.scrollHeight;
}

box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasKeyboard) return;
  event.preventDefault();
  if (box.value.trim()) form.requestSubmit();
});

form.addEventListener("htmx:configRequest", (event) => {
  if (!box.value.trim()) return event.preventDefault(); // a second click, queued behind the first
  const [text, kind] = [box.value, form.elements.do.value];
  if (sending?.text !== text || sending.kind !== kind) {
    sending = { text, kind, id: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  }
  event.detail.parameters.message_id = sending.id;
});

form.addEventListener("inbox:sent", () => {
  if (box.value.startsWith(sending.text)) box.value = box.value.slice(sending.text.length); // keeps what was typed since
  sending = null;
  box.focus();
  scrollToEnd();
});

// The second click of a double click may land on the button that has replaced the first.
const ignoreSecondClick = (event) => event.detail > 1 && event.stopPropagation();
document.getElementById("holder").addEventListener("click", ignoreSecondClick, { capture: true });

document.addEventListener("inbox:taken", () => box.focus());
document.addEventListener("htmx:afterRequest", refresh);

document.addEventListener("inbox:updating", () => {
  wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;
});
document.addEventListener("inbox:updated", () => wasAtEnd && scrollToEnd());

addEventListener("beforeunload", (event) => box.value.trim() && event.preventDefault());

scrollToEnd();
