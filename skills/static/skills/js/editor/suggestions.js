// The data that a path might name.
import { element } from "../dom.js";
import { optionsOf } from "./controls.js";
import { storedKeys } from "./flow.js";
import { form } from "./form.js";
import { isString } from "./json.js";
import { walk } from "./spec.js";

const EVERYWHERE = [
  ["message", "The customer's message"],
  ["language", "The customer's language"],
  ["today", "Today's date"],
  ["classification.intent", "The intent that your bot found"],
];
const FROM_THE_BOT = ["context.", "What your bot sends along, such as context.plan"];

/** Pairs of a path and what it is: the flow's own data first. */
export function knownData() {
  const found = new Map();
  const offer = (path, what) => isString(path) && path && !found.has(path) && found.set(path, what);
  for (const pair of [...storedKeys(), ...EVERYWHERE]) offer(...pair);
  walk(form.spec, form.value, ({ widget }, holder, key) => widget === "path" && offer(holder[key], "Used elsewhere"));
  return [...found];
}

const SOURCES = {
  "step-data": () => [...knownData(), FROM_THE_BOT],
  "message-data": () => [...EVERYWHERE, FROM_THE_BOT],
};

/** The id of the <datalist> for a path that is typed in `slot`. */
export const suggestionsFor = (slot) => (slot.path.startsWith("steps.") ? "step-data" : "message-data");

document.body.append(...Object.keys(SOURCES).map((id) => element("datalist", { id })));
document.addEventListener("focusin", ({ target: { list } }) => {
  if (SOURCES[list?.id]) list.replaceChildren(...optionsOf(SOURCES[list.id]()));
});
