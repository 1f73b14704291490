// The button that adds the ready escalation rules.
import { addButton } from "./controls.js";
import { form, live, redraw, root } from "./form.js";
import { own } from "./json.js";

const listIn = (holder, key) => [own(holder, key) ?? []].flat();

/** A rule that has the ready one's condition stands for it, whatever else was changed. */
function isThere({ conditions: [wanted] }) {
  const conditions = listIn(form.value, "escalation_rules").flatMap((rule) => listIn(rule, "conditions"));
  return conditions.some((each) => Object.entries(wanted).every(([key, value]) => own(each, key) === value));
}

export function readyRules() {
  const missing = () => form.readyRules.filter((rule) => !isThere(rule));
  const add = () => {
    const [slot, rules, added] = [root.at("escalation_rules"), listIn(form.value, "escalation_rules"), structuredClone(missing())];
    slot.write([...rules, ...added]);
    added.forEach((_, index) => form.opened.add(`${slot.at(rules.length + index).path}:More options`));
    redraw(slot.at(rules.length).at("reason").path);
  };
  const button = addButton("ready-rules", "Hand over an angry or urgent customer", add);
  if (button) live(() => (button.hidden = !missing().length));
  return button;
}
