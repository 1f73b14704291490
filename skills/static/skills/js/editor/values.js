// A value that keeps its type: the text "007" is not the number 7, nor "yes" a yes.
import { element } from "../dom.js";
import { addButton, dropDown, iconButton, labelled, textBox } from "./controls.js";
import { redraw, setText } from "./form.js";
import { inWords, isEmpty, isNumber, isObject, isString, numberIn, own, put } from "./json.js";
import { undoable, withUndo } from "./undo.js";

const asText = (value) => (isString(value) ? value : isNumber(value) ? JSON.stringify(value) : "");

export const KINDS = {
  text: { label: "Text", holds: isString, from: asText },
  number: { label: "Number", holds: isNumber, from: (value) => numberIn(asText(value)) ?? 0 },
  yes: { label: "Yes", holds: (value) => value === true, from: () => true },
  no: { label: "No", holds: (value) => value === false, from: () => false },
  nothing: { label: "Nothing", holds: (value) => value == null, from: () => null },
  list: { label: "List", holds: Array.isArray, from: (value) => [value ?? ""] },
  group: { label: "Group", holds: isObject, from: () => ({}) },
};
const SCALARS = ["text", "number", "yes", "no"];

const isContent = (value) => !isEmpty(value) && value !== 0 && typeof value !== "boolean";
const kindOf = (value) => Object.keys(KINDS).find((kind) => KINDS[kind].holds(value));

/** The kind and the box. `data`, if given, is one more kind: `{chosen, path, choose(isChosen), box()}`. */
export function typedValue(slot, name, { kinds = Object.keys(KINDS), data } = {}) {
  const kind = data?.chosen ? "data" : kindOf(slot.value);
  const pairs = [...new Set([...kinds, kind])].filter((each) => each !== "data").map((each) => [each, KINDS[each].label]);
  const before = {}; // by kind, so that passing through the list with the arrow keys loses nothing
  const node = element("div", { class: "typed" });
  let current = kind;
  const onChoice = (choice) => {
    const old = current === "data" ? data.path : slot.value;
    before[current] = slot.value;
    current = choice;
    const next = choice === "data" ? undefined : (before[choice] ?? KINDS[choice].from(before.text ?? before.number));
    const change = () => {
      data?.choose(choice === "data");
      if (choice !== "data") slot.write(next);
    };
    const isDropped = isContent(old) && inWords(old) !== inWords(next);
    if (isDropped) withUndo(`Removed with the old kind of value: ${inWords(old).slice(0, 80)}`, change, `${slot.path}:kind`);
    else change();
    draw();
  };
  const select = dropDown(`${slot.path}:kind`, data ? [["data", "Data"], ...pairs] : pairs, kind, onChoice, { "aria-label": `Kind of ${name.toLowerCase()}` });
  const draw = () => {
    while (select.nextSibling) select.nextSibling.remove();
    node.append(...(current === "data" ? data.box() : boxes(current, slot, name)));
  };
  node.append(select);
  draw();
  return node;
}

function boxes(kind, slot, name) {
  if (kind === "list") return [items(slot)];
  if (kind === "group") return [entries(slot, "entry", (inner) => typedValue(inner, "Value"), "")];
  if (kind !== "text" && kind !== "number") return [];
  const note = element("p", { class: "warning" });
  const onText = (text) => {
    const number = kind === "number" ? numberIn(text) : undefined;
    setText(note, kind === "number" && number === undefined && /[^-\s]/.test(text) ? "This is not a number, so it is kept as text." : "");
    slot.write(number ?? text);
  };
  const tag = asText(slot.value).includes("\n") ? "textarea" : "input";
  return [textBox(slot.path, asText(slot.value), onText, { tag, "aria-label": name }), note];
}

const removeButton = (label, slot, parent) =>
  iconButton("close", `Remove ${label}`, () => undoable("Removed.", () => slot.write(undefined), `${parent.path}:add`));

function items(slot) {
  const row = (_, index) =>
    element("div", { class: "entry" }, typedValue(slot.at(index), `Item ${index + 1}`), removeButton(`item ${index + 1}`, slot.at(index), slot));
  const add = () => {
    slot.write([...slot.value, isNumber(slot.value.at(-1)) ? 0 : ""]);
    redraw(slot.at(slot.value.length - 1).path);
  };
  return element("div", { class: "entries" }, slot.value.map(row), addButton(slot.path, "Add item", add));
}

/** Rows of a name and what `draw(slot)` makes of its value. */
export function entries(slot, item, draw, fresh, nameAttributes = {}) {
  const add = () => {
    let name = "name";
    for (let number = 2; own(slot.value, name) !== undefined; number++) name = `name_${number}`;
    slot.at(name).write(fresh);
    redraw(`${slot.at(name).path}:name`);
    document.activeElement.select();
  };
  const rows = Object.keys(slot.value ?? {}).map((name) => entry(slot, name, item, draw, nameAttributes));
  return element("div", { class: "entries" }, rows, addButton(slot.path, `Add ${item}`, add));
}

function entry(parent, name, item, draw, nameAttributes) {
  const slot = parent.at(() => name);
  const note = element("p", { class: "error" });
  const rename = (text) => {
    const isTaken = text !== name && own(parent.value, text) !== undefined;
    setText(note, isTaken ? `Another has this name, so this one is still “${name}”.` : "");
    if (isTaken) return;
    const renamed = {};
    for (const [key, value] of Object.entries(parent.value)) put(renamed, key === name ? text : key, value);
    name = text;
    parent.write(renamed);
  };
  const box = textBox(`${slot.path}:name`, name, rename, { "aria-label": `Name of ${item}`, class: "code entry-name", ...nameAttributes });
  return element("div", { role: "group", "aria-label": name }, element("div", { class: "entry" }, box, draw(slot), removeButton(item, slot, parent)), note);
}

function widget(spec, slot, options) {
  const body = typedValue(slot, spec.label, options);
  return labelled(spec, slot, body.firstChild, { body });
}

export const value = (spec, slot) => widget(spec, slot);
export const scalar = (spec, slot) => widget(spec, slot, { kinds: SCALARS });
