// Which tool or flow a step calls, and the data or constants that a step works with.
import { element } from "../dom.js";
import { addButton, grouped, iconButton } from "./controls.js";
import { pathBox } from "./data-menu.js";
import { stray } from "./fields.js";
import { flowNamed, stepAround, stepsOf, storedKeys } from "./flow.js";
import { form, live, redraw } from "./form.js";
import { noTools, select } from "./inputs.js";
import { isObject, isString, own, same } from "./json.js";
import { fieldsFor } from "./known-data.js";
import { problemsAt } from "./problems.js";
import { undoable } from "./undo.js";
import { entries, typedValue } from "./values.js";

export function tool(spec, slot) {
  const needs = (name) => {
    const all = parametersOf(name);
    const isLaidOut = (each) => each.isRequired || !all.some(({ isRequired }) => isRequired) || guess(each.name, slot.path);
    return all.filter(isLaidOut).map((each) => each.name);
  };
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

const parametersOf = (name) => form.tools.find((each) => each.name === name)?.arguments ?? [];

/** Data of the same name, however its words are joined, such as `order.id` for `order_id`. */
function guess(name, place) {
  const plain = (path) => path.toLowerCase().replace(/[._-]/g, "");
  const fields = fieldsFor(place).filter(({ about }) => !about);
  const key = storedKeys().some(([stored, , holder]) => stored === name && holder !== stepsOf()[place.split(".")[1]]) && name;
  return key || (fields.find(({ path }) => plain(path) === plain(name))?.path ?? "");
}

/** Arguments that nobody has touched give way to those that the new choice `needs`. */
function callee(spec, slot, pairs, argumentsKey, needs) {
  const sent = stepAround(slot).at(argumentsKey);
  const before = slot.value;
  const suggested = (choice) => Object.fromEntries(needs(choice).map((name) => [name, guess(name, sent.path)]));
  const onChoice = (choice) => {
    const untouched = suggested(before);
    const kept = Object.entries(sent.value ?? {}).filter(([name, source]) => source !== "" && source !== own(untouched, name));
    if (sent.value === undefined || isObject(sent.value)) sent.write({ ...suggested(choice), ...Object.fromEntries(kept) });
    redraw();
  };
  return select({ ...spec, onChoice }, slot, pairs);
}

export function namedArguments(spec, slot) {
  const parameters = spec.key === "input" ? [] : parametersOf(own(stepAround(slot).value, "tool_name"));
  const draw = (each) => argument(each, "Data to send", parameters.find(({ name }) => each.path === `${slot.path}.${name}`));
  const list = spec.key === "input" ? "flow-inputs" : null;
  return grouped(spec, slot, entries(slot, spec.item, draw, "", { list }), !form.readOnly && notSent(slot, parameters));
}

/** A button for each of the tool's arguments that has no row. */
function notSent(slot, parameters) {
  const button = ({ name, isRequired }) => {
    const node = addButton(slot.at(name).path, isRequired ? `${name} (required)` : name, () => {
      slot.at(name).write(guess(name, slot.path));
      redraw(slot.at(name).path);
    });
    live(() => (node.hidden = Object.keys(slot.value ?? {}).some((given) => `${given}.`.startsWith(`${name}.`) || name.startsWith(`${given}.`))));
    return node;
  };
  return element("div", { class: "not-sent" }, parameters.map(button));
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

/** A string names data; an object holds a constant. `parameter` is what the tool says of it. */
function argument(slot, label, parameter) {
  const isConstant = isObject(slot.value) && same(Object.keys(slot.value), ["value"]);
  if (!isConstant && !isString(slot.value)) return stray("", slot);
  let path = isConstant ? "" : slot.value;
  live(() => isString(slot.value) && (path = slot.value));
  const data = {
    chosen: !isConstant,
    get path() {
      return path;
    },
    choose: (isChosen) => isChosen && slot.write(path),
    box: () => [pathBox(slot, (text) => slot.write((path = text)), { "aria-label": label, placeholder: "Choose or type" }).body],
  };
  const constant = slot.through((value) => own(value, "value"), (value) => ({ value }));
  const about = [parameter?.description, parameter?.isRequired === false && "Optional."].filter(Boolean).join(" ");
  const help = about && element("bdi", { class: "help" }, about);
  return element("div", { class: "grow" }, typedValue(constant, "Value", { data }), allowedValues(slot, parameter), help || null, problemsAt(slot));
}

/** A button for each value that the tool's schema lists. It sends just that. */
function allowedValues(slot, parameter) {
  const button = ([value, label]) => {
    const onclick = () => {
      slot.write({ value });
      redraw(slot.path);
    };
    return element("button", { type: "button", class: "button quiet small add", onclick }, label);
  };
  return !form.readOnly && parameter?.values && element("div", { class: "not-sent" }, element("span", { class: "help" }, "It takes:"), parameter.values.map(button));
}
