// The data that a path might name.
import { element } from "../dom.js";
import { optionsOf } from "./controls.js";
import { flowNamed, stepsOf, storedKeys } from "./flow.js";
import { form } from "./form.js";
import { isString, own } from "./json.js";
import { walk } from "./spec.js";

// Each is a path, what it is, and the type of answer that it is like.
const EVERYWHERE = [
  ["message", "The customer's message"],
  ["language", "The customer's language"],
  ["today", "Today's date", "date"],
  ["now.time", "The time of day, such as 14:30", "time"],
  ["now.weekday", "The day of the week, from mon to sun"],
  ["now.open", "Whether it is within the opening hours", "yes_no"],
  ["thread", "The conversation's name"],
  ["classification.intent", "The intent that your bot found"],
  ["classification.sentiment", "The customer's mood: negative, neutral or positive"],
  ["classification.urgency", "How urgent the message is: normal or high"],
];
const FROM_THE_BOT = ["context.", "What your bot sends along, such as context.plan"];

/** What the steps store, with the parts of what a called flow hands back. */
function storedData() {
  return storedKeys().filter(([key]) => isString(key) && key).flatMap(([key, what, step]) => {
    const called = flowNamed(step.skill);
    const parts = Object.entries(called?.stores ?? {}).map(([part, type]) => [`${key}.${part}`, `From “${called.name}”`, type]);
    return [[key, what, own(step.input_validation, "type")], ...parts];
  });
}

/** In the form of `EVERYWHERE`, with the flow's own data first. */
export function knownData() {
  const found = new Map();
  const offer = (path, ...about) => isString(path) && path && !found.has(path) && found.set(path, [path, ...about]);
  for (const each of [...storedData(), ...EVERYWHERE]) offer(...each);
  walk(form.spec, form.value, ({ widget }, holder, key) => widget === "path" && offer(holder[key], "Used elsewhere"));
  return [...found.values()];
}

export const answerTypeOf = (path) => knownData().find(([known]) => known === path)?.[2];

/** The names that the flow which this box's step calls has a use for. */
function flowInputs(box) {
  const called = flowNamed(stepsOf()[box.dataset.key.split(".")[1]].skill);
  return called ? [...called.needs.map((key) => [key, "It reads this"]), ...Object.keys(called.stores).map((key) => [key, "It saves this"])] : [];
}

const SOURCES = {
  "step-data": () => [...knownData(), FROM_THE_BOT],
  "message-data": () => [...EVERYWHERE, FROM_THE_BOT],
  "flow-inputs": flowInputs,
  ...Object.fromEntries(Object.entries(form.knownValues).map(([path, values]) => [path, () => values.map((value) => [value, ""])])),
};

/** If the data at `path` has only a few values, has the box offer them. */
export function offerValues(box, path) {
  const values = isString(path) && own(form.knownValues, path);
  if (values) box.setAttribute("list", path);
  else box.removeAttribute("list");
  box.placeholder = values ? values.join(", ") : "";
}

/** The id of the <datalist> for a path that is typed in `slot`. */
export const suggestionsFor = (slot) => (slot.path.startsWith("steps.") ? "step-data" : "message-data");

document.body.append(...Object.keys(SOURCES).map((id) => element("datalist", { id })));
document.addEventListener("focusin", ({ target }) => {
  if (SOURCES[target.list?.id]) target.list.replaceChildren(...optionsOf(SOURCES[target.list.id](target)));
});
