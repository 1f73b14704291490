// Which tool or flow a step calls, and the data or constants that a step works with.
import { element } from "../dom.js";
import { addButton, grouped, iconButton, textBox } from "./controls.js";
import { stray } from "./fields.js";
import { flowNamed, storedKeys } from "./flow.js";
import { form, live, redraw, root } from "./form.js";
import { noTools, select } from "./inputs.js";
import { isEmpty, isObject, isString, own, same } from "./json.js";
import { problemsAt } from "./problems.js";
import { suggestionsFor } from "./suggestions.js";
import { undoable } from "./undo.js";
import { entries, typedValue } from "./values.js";

const stepAround = (slot) => root.at("steps").at(slot.path.split(".")[1]);

export function tool(spec, slot) {
  const needs = (name) => form.tools.find((each) => each.name === name)?.arguments ?? [];
  const node = callee(spec, slot, form.tools.map(({ name }) => [name, name]), "tool_input", needs);
  if (!form.tools.length) node.append(noTools());
  return node;
}

export function calledFlow(spec, slot) {
  const pairs = form.flows.map(({ slug, name, isLive }) => [slug, isLive ? name : `${name} (not live)`]);
  const node = callee(spec, slot, pairs, "input", (slug) => flowNamed(slug)?.needs ?? []);
  const chosen = flowNamed(slot.value);
  if (chosen) node.append(element("p", { class: "help" }, element("a", { href: chosen.url }, "Open that flow")));
  else if (!pairs.length) node.append(element("p", { class: "help" }, "This specialist has no other flow yet."));
  return node;
}

/** Arguments that nobody has touched give way to those that the new choice `needs`. */
function callee(spec, slot, pairs, argumentsKey, needs) {
  const sent = stepAround(slot).at(argumentsKey);
  const before = slot.value;
  const isStored = (name) => storedKeys().some(([key]) => key === name);
  const suggested = (choice) => Object.fromEntries(needs(choice).map((name) => [name, isStored(name) ? name : ""]));
  const onChoice = (choice) => {
    if (isEmpty(sent.value) || same(sent.value, suggested(before))) sent.write(suggested(choice));
    redraw();
  };
  return select({ ...spec, onChoice }, slot, pairs);
}

export function namedArguments(spec, slot) {
  const draw = (each) => argument(each, "Data to send");
  const list = spec.key === "input" ? "flow-inputs" : null;
  return grouped(spec, slot, entries(slot, spec.item, draw, "", { list }));
}

/** What an assignment works on. Copying and counting take one. */
export function operands(spec, slot) {
  const items = slot.value ?? [];
  const row = (_, index) => {
    const remove = () => undoable("Removed.", () => slot.at(index).write(undefined), slot.path);
    const button = items.length > 1 && iconButton("close", `Remove operand ${index + 1}`, remove);
    return element("div", { class: "entry", role: "group", "aria-label": `Operand ${index + 1}` }, argument(slot.at(index), "Data to use"), button);
  };
  const add = addButton(slot.path, "Add another", () => {
    slot.write([...items, ""]);
    redraw(slot.at(items.length).path);
  });
  const assignment = stepAround(slot).at("assignments").at(slot.path.split(".")[3]);
  const takesOne = () => ["copy", "count"].includes(own(assignment.value, "operation") ?? "copy");
  if (add) live(() => (add.hidden = takesOne() && items.length > 0));
  return grouped(spec, slot, element("div", { class: "entries" }, items.map(row), add));
}

/** A string names data; an object holds a constant. */
function argument(slot, label) {
  const isConstant = isObject(slot.value) && same(Object.keys(slot.value), ["value"]);
  if (!isConstant && !isString(slot.value)) return stray("", slot);
  let path = isConstant ? "" : slot.value;
  const attributes = { "aria-label": label, placeholder: "Choose or type", list: suggestionsFor(slot) };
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
