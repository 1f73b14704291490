// Several of a fixed set of choices, as chips.
import { element, icon } from "../dom.js";
import { grouped, iconButton, menu, menuItem } from "./controls.js";
import { form, redraw } from "./form.js";
import { own } from "./json.js";
import { byLanguageCode } from "./languages.js";
import { languageName } from "./spec.js";
import { undoable } from "./undo.js";

export const picks = (spec, slot) => picker(spec, slot, spec.choices, (choice) => own(spec.names, choice) ?? choice);

export function languages(spec, slot) {
  const sorted = form.knownLanguages.toSorted((one, other) => languageName(one).localeCompare(languageName(other)));
  return picker(spec, slot, sorted, languageName, (add) => [element("hr"), byLanguageCode(add)]);
}

function picker(spec, slot, choices, nameOf, moreWays = () => []) {
  const chosen = slot.value ?? [];
  const add = (choice) => {
    slot.write([...new Set([...chosen, choice])]);
    redraw(slot.path);
  };
  const offer = (choice) => menuItem(() => add(choice), nameOf(choice));
  const summary = element("summary", { class: "button quiet small add", "data-key": slot.path }, icon("plus"), `Add ${spec.item}`);
  const adder = !form.readOnly && menu(summary, () => [...choices.filter((choice) => !chosen.includes(choice)).map(offer), ...moreWays(add)]);
  return grouped(spec, slot, element("div", { class: "picks" }, chosenChips(spec, slot, nameOf), adder));
}

export function chosenChips(spec, slot, nameOf) {
  const chip = (choice, index) => {
    const remove = () => undoable(`“${nameOf(choice)}” is removed.`, () => slot.at(index).write(undefined), slot.path);
    return element("span", { class: "chip" }, element("bdi", {}, nameOf(choice)), iconButton("close", `Remove ${nameOf(choice)}`, remove));
  };
  if (slot.value?.length) return slot.value.map(chip);
  return Boolean(spec.empty || form.readOnly) && element("span", { class: "muted" }, spec.empty ?? "None");
}
