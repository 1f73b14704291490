// Which tool a step calls, and what it sends.
import { element } from "../dom.js";
import { grouped, textBox } from "./controls.js";
import { stray } from "./fields.js";
import { stepsOf } from "./flow.js";
import { form, redraw, root } from "./form.js";
import { noTools, select } from "./inputs.js";
import { isEmpty, isObject, isString, own, same } from "./json.js";
import { problemsAt } from "./problems.js";
import { suggestionsFor } from "./suggestions.js";
import { entries, typedValue } from "./values.js";

export function tool(spec, slot) {
  const sent = root.at("steps").at(slot.path.split(".")[1]).at("tool_input");
  const before = slot.value;
  // Arguments that nobody has touched give way to those of the chosen tool.
  const onChoice = (name) => {
    if (isEmpty(sent.value) || same(sent.value, suggestedArguments(before))) sent.write(suggestedArguments(name));
    redraw();
  };
  const node = select({ ...spec, onChoice }, slot, form.tools.map(({ name }) => [name, name]));
  if (!form.tools.length) node.append(noTools());
  return node;
}

function suggestedArguments(toolName) {
  const names = form.tools.find(({ name }) => name === toolName)?.arguments ?? [];
  const isAnswer = (name) => stepsOf().some((step) => own(step, "input_key") === name);
  return Object.fromEntries(names.map((name) => [name, isAnswer(name) ? name : ""]));
}

export const toolArguments = (spec, slot) => grouped(spec, slot, entries(slot, "argument", argument, ""));

/** A string names data; an object holds a constant. */
function argument(slot) {
  const isConstant = isObject(slot.value) && same(Object.keys(slot.value), ["value"]);
  if (!isConstant && !isString(slot.value)) return stray("", slot);
  let path = isConstant ? "" : slot.value;
  const attributes = { "aria-label": "Data to send", placeholder: "Choose or type", list: suggestionsFor(slot) };
  const data = {
    chosen: !isConstant,
    get path() {
      return path;
    },
    choose: (isChosen) => isChosen && slot.write(path),
    box: () => [textBox(slot.path, path, (text) => slot.write((path = text)), attributes)],
  };
  const constant = slot.through((value) => own(value, "value"), (value) => ({ value }));
  return element("div", { class: "grow" }, typedValue(constant, "Value", { data }), problemsAt(slot));
}
