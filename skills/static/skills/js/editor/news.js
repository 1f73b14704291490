// Passing notices at the foot of the page.
import { element, icon } from "../dom.js";

const shown = new Map();

/** It takes the place of the last notice on the same `topic`. */
export function tell(topic, news, ...buttons) {
  const dismiss = { class: "button quiet icon-only", "aria-label": "Dismiss", onclick: () => toast.remove() };
  const toast = element("div", { class: "notice" }, element("span", { class: "grow" }, news), buttons, element("button", dismiss, icon("close")));
  shown.get(topic)?.remove();
  shown.set(topic, toast);
  document.getElementById("news").append(toast);
  return toast;
}
