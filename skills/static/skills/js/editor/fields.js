// Draws a field with its widget, and groups and lists of fields.
import { element, icon } from "../dom.js";
import { addButton, grouped, iconButton } from "./controls.js";
import { form, rearranged, redraw, root } from "./form.js";
import { inWords, isEmpty, isNumber, isObject, isString, own, same } from "./json.js";
import { problemCount, problemsAt } from "./problems.js";
import { blank, capitalised, expanded, variantIn } from "./spec.js";
import { undoable, withUndo } from "./undo.js";

const isList = Array.isArray;
const isBoolean = (value) => typeof value === "boolean";
const isWords = (value) => isList(value) && value.every(isString);

// What each widget can show. The others show a string.
const SHOWS = {
  group: isObject,
  condition: isObject,
  options_from: isObject,
  label_paths: (value) => SHOWS.text(value),
  phrases: isObject,
  arguments: isObject,
  list: isList,
  steps: isList,
  chips: isWords,
  paths: isWords,
  tools: isWords,
  picks: isWords,
  languages: isWords,
  dates: isWords,
  operands: isList,
  week: isObject,
  day: (value) => isList(value) && value.every((period) => isWords(period) && period.length === 2),
  checkbox: isBoolean,
  yes_no: isBoolean,
  number: (value) => isNumber(value) || isString(value),
  text: (value) => isString(value) || (isObject(value) && Object.values(value).every(isString)),
  value: () => true,
  scalar: () => true,
};

export function canShow(spec, value) {
  return value === undefined || (value === null && spec.nullable) || (SHOWS[spec.widget] ?? isString)(value);
}

export function field(spec, slot) {
  if (spec.shorthand) slot = slot.through((value) => expanded(spec, value));
  return canShow(spec, slot.value) ? form.widgets[spec.widget](spec, slot) : stray(spec.label, slot);
}

/** Something that no field can hold. It stays in the draft until the operator removes it. */
export function stray(label, slot) {
  const remove = () => undoable("Removed.", () => slot.write(undefined), slot.path);
  const content = element("span", { class: "grow", dir: "auto" }, inWords(slot.value).slice(0, 2000));
  const button = iconButton("trash", `Remove ${label || "this"}`, remove, { "data-key": slot.path });
  return grouped({ label }, slot, element("div", { class: "stray" }, icon("alert"), content, button));
}

export function strays(spec, slot, ...alsoKnown) {
  const known = new Set([...spec.fields.map(({ key }) => key), ...alsoKnown]);
  return Object.keys(slot.value ?? {}).filter((key) => !known.has(key)).map((key) => stray(`“${key}”`, slot.at(key)));
}

export const holdsSomething = (spec, value) => !isEmpty(value) && !same(value, spec.default);

/** The fields in a grid, with the rare ones folded. A group with no label lends its fields. */
export function fieldsOf(specs, slot, foldKey = slot.path) {
  const placed = flattened(specs, slot);
  const folds = Map.groupBy(placed, ({ spec }) => spec?.fold ?? (spec?.rare ? "More options" : ""));
  const grid = (some) => element("div", { class: "fields" }, some.map((each) => each.node ?? field(each.spec, each.slot)));
  const inUse = (some) => some.filter((each) => holdsSomething(each.spec, each.slot.value)).map((each) => each.spec.label);
  const folded = [...folds].filter(([heading]) => heading).map(([heading, some]) => fold(`${foldKey}:${heading}`, heading, inUse(some), grid(some)));
  return [grid(folds.get("") ?? []), ...folded];
}

function flattened(specs, parent) {
  return specs.map((spec) => variantIn(parent.value, spec)).flatMap((spec) => {
    const slot = parent.at(spec.key);
    if (spec.only && !spec.only.includes(own(parent.value, "type")) && !holdsSomething(spec, slot.value) && canShow(spec, slot.value)) return [];
    if (spec.unless && own(parent.value, spec.unless) && isEmpty(slot.value)) return [];
    if (spec.widget !== "group" || spec.label || !canShow(spec, slot.value)) {
      return [{ spec: spec.key === "type" ? { ...spec, choose: (type) => retype(specs, parent, type) } : spec, slot }];
    }
    const extras = [problemsAt(slot), ...strays(spec, slot)].map((node) => ({ node }));
    return [...flattened(spec.fields, slot), ...extras];
  });
}

const setAside = new WeakMap();

/** What belongs to another type leaves the draft, and comes back if that type is chosen again. */
function retype(specs, parent, type) {
  const old = own(parent.value, "type");
  const leaves = ({ only }) => only && (only.includes(old) || !only.includes(type)); // a number's bound is no time's
  const change = () => {
    parent.at("type").write(type);
    const aside = setAside.get(parent.value) ?? new Map();
    setAside.set(parent.value, aside);
    for (const spec of specs.filter(({ only }) => only)) {
      const slot = parent.at(spec.key);
      const place = (kind) => `${spec.only.includes(kind) ? kind : spec.only[0]} ${spec.key}`;
      if (leaves(spec) && slot.value !== undefined) {
        aside.set(place(old), slot.value);
        slot.write(undefined);
      }
      if (spec.only.includes(type)) slot.write(slot.value ?? aside.get(place(type)));
    }
  };
  const dropped = specs.filter((spec) => leaves(spec) && holdsSomething(spec, own(parent.value, spec.key))).map((spec) => variantIn(parent.value, spec));
  if (dropped.length) withUndo(`Removed with the old kind of answer: ${dropped.map(({ label }) => label).join(", ")}.`, change, parent.at("type").path);
  else change();
  redraw();
}

function fold(key, heading, inUse, content) {
  const count = problemCount((_, box) => content.contains(box));
  const used = element("span", { class: "in-use" }, inUse.join(" · "));
  const summary = element("summary", { "data-key": key }, icon("right"), heading, count, used);
  const ontoggle = ({ target }) => form.opened[target.open ? "add" : "delete"](key);
  return element("details", { class: "fold", open: form.opened.has(key), ontoggle }, summary, content);
}

export function group(spec, slot) {
  const isBlank = (value) => spec.nullable && Object.values(value ?? {}).every(isEmpty);
  slot = slot.through((value) => value, (value) => (isBlank(value) ? undefined : value));
  return grouped(spec, slot, ...fieldsOf(spec.fields, slot), strays(spec, slot));
}

/** `reorder(index, by)` is for a list in which a move changes more than the order. */
export function moveButtons(slot, index, name, reorder) {
  const move = (by) => {
    if (reorder) reorder(index, by);
    else slot.write(slot.value.toSpliced(index, 1).toSpliced(index + by, 0, slot.value[index]));
    const place = `${slot.path}.${index + by}`;
    rearranged(`${place}:${by < 0 ? "up" : "down"}`, `${place}:${by < 0 ? "down" : "up"}`);
  };
  const key = slot.at(index).path;
  return [
    iconButton("up", `Move ${name} up`, () => move(-1), { "data-key": `${key}:up`, disabled: index === 0 }),
    iconButton("down", `Move ${name} down`, () => move(1), { "data-key": `${key}:down`, disabled: index === slot.value.length - 1 }),
  ];
}

export function list(spec, slot) {
  const items = slot.value ?? [];
  const add = () => {
    slot.write([...items, blank(spec.of)]);
    const { path } = slot.at(items.length);
    redraw(`${path}.${spec.of.fields[0].key}`, path);
  };
  const none = form.readOnly && !items.length && element("p", { class: "muted" }, "None");
  return grouped(spec, slot, items.map((_, index) => listItem(spec, slot, index)), none, addButton(slot.path, `Add ${spec.item}`, add));
}

function listItem(spec, slot, index) {
  const name = `${spec.item} ${index + 1}`;
  const remove = () => undoable(`${capitalised(name)} is removed.`, () => slot.at(index).write(undefined), `${slot.path}:add`);
  const isLine = spec.of.widget === "condition"; // all must hold, so their order does not matter
  const buttons = [!isLine && slot.value.length > 1 && moveButtons(slot, index, name), iconButton(isLine ? "close" : "trash", `Remove ${name}`, remove)];
  return element(
    "div",
    { class: isLine ? "item line" : "item", role: "group", "aria-label": capitalised(name) },
    field(spec.of, slot.at(index)),
    element("div", { class: "item-buttons" }, buttons.flat()),
  );
}

export function section({ title, help, fields }, ...more) {
  const specs = form.spec.fields.filter(({ key }) => fields.includes(key));
  const head = element("div", {}, element("h2", {}, title), help ? element("p", { class: "help" }, help) : null);
  return element("section", { class: "card stack", "aria-label": title }, head, fieldsOf(specs, root, title), ...more);
}

/** Problems of the whole form, and keys that it does not know. */
export function leftovers() {
  const unknown = strays(form.spec, root);
  const card = unknown.length > 0 && element("section", { class: "card stack" }, element("h2", {}, "Not understood"), unknown);
  return [problemsAt(root), card].filter(Boolean);
}
