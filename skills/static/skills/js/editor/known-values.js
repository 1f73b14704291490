// Choosing among the values that some data can be.
import { element } from "../dom.js";
import { dropDown, tickBox } from "./controls.js";
import { inWords, isEmpty, same } from "./json.js";

const OTHER = "other";

/** What is stored, though the data is never that, stays on show. */
function including(pairs, stored) {
  const strange = stored.filter((value) => value !== "" && value !== undefined && !pairs.some(([each]) => same(each, value)));
  return [...pairs, ...strange.map((value) => [value, isEmpty(value) ? "Nothing" : `${inWords(value)} (typed)`])];
}

/** `pairs` are `[value, label]`. `onOther` is for someone who would rather type. */
export function oneValue(slot, pairs, onOther) {
  const all = including(pairs, [slot.value]);
  const chosen = all.findIndex(([value]) => same(value, slot.value));
  const choices = [...(chosen < 0 ? [["-1", "Choose"]] : []), ...all.map(([, label], index) => [index, label]), [OTHER, "Something else…"]];
  const onChoice = (choice) => (choice === OTHER ? onOther() : slot.write(all[choice]?.[0] ?? (choice === "-1" ? "" : null)));
  return dropDown(slot.path, choices, String(chosen), onChoice, { "aria-label": "Value" });
}

export function severalValues(slot, pairs) {
  const tick = ([value, label], index) => {
    const others = () => slot.value.filter((each) => each !== "" && !same(each, value));
    const box = tickBox(`${slot.path}.${index}`, slot.value.some((each) => same(each, value)), (ticked) => slot.write(ticked ? [...others(), value] : others()));
    return element("label", { class: "check" }, box, element("bdi", {}, label));
  };
  return element("div", { class: "ticks", role: "group", "aria-label": "Values" }, including(pairs, slot.value).map(tick));
}
