// Widgets for one plain value.
import { element } from "../dom.js";
import { dropDown, grouped, labelled, store, textBox, tickBox } from "./controls.js";
import { pathBox } from "./data-menu.js";
import { form, liveText } from "./form.js";
import { isString, numberIn } from "./json.js";
import { languageName } from "./spec.js";

function box(spec, slot, attributes) {
  return textBox(slot.path, slot.value, (text) => store(spec, slot, text), { placeholder: spec.empty, ...attributes });
}

// An <input> would drop the line breaks of a value that has some.
export const line = (spec, slot) => labelled(spec, slot, box(spec, slot, slot.value?.includes("\n") && { tag: "textarea" }));
export const prose = (spec, slot) => labelled(spec, slot, box(spec, slot, { tag: "textarea", rows: 2 }));
export const code = (spec, slot) => labelled(spec, slot, box(spec, slot, { class: "code", dir: "ltr", spellcheck: "false" }));

export function path(spec, slot) {
  const { box, body } = pathBox(slot, (text) => store(spec, slot, text), { placeholder: spec.empty });
  return labelled(spec, slot, box, { body });
}

export function longProse(spec, slot) {
  const size = () => `${[...(slot.value ?? "")].length.toLocaleString("en")} of ${spec.limit.toLocaleString("en")} characters`;
  const beside = liveText(element("span", { class: "help" }), size);
  return labelled(spec, slot, box(spec, slot, { tag: "textarea", rows: 8, class: "long" }), { beside });
}

/** What is not a number is stored as typed, and the check says so. */
export function number(spec, slot) {
  const shown = slot.value == null || isString(slot.value) ? slot.value : JSON.stringify(slot.value);
  const onText = (text) => store(spec, slot, numberIn(text) ?? text.trim());
  return labelled(spec, slot, textBox(slot.path, shown, onText, { dir: "ltr", placeholder: spec.empty ?? spec.default }));
}

export function checkbox(spec, slot) {
  return labelled(spec, slot, tickBox(slot.path, slot.value ?? spec.default, (ticked) => slot.write(ticked)));
}

/** Yes, no, or left to the default. */
export function yesNo(spec, slot) {
  const named = slot.through((value) => (value == null ? undefined : String(value)), (name) => name && name === "true");
  return select(spec, named, Object.entries(spec.names));
}

/** The browser's own box for a time shows nothing of other text, so that gets a plain one. */
export const timeType = (value) => (!value || /^([01]\d|2[0-3]):[0-5]\d$/.test(value) ? "time" : null);
export const time = (spec, slot) => labelled(spec, slot, box(spec, slot, { type: timeType(slot.value), dir: "ltr" }));

/** A value that is not among the choices is shown as one more. `spec.choose` may store the choice its own way. */
export function select(spec, slot, pairs = spec.choices.map((choice) => [choice, spec.names?.[choice] ?? choice])) {
  const value = slot.value ?? spec.default ?? "";
  if (spec.nullable) pairs = [["", spec.empty ?? "Not set"], ...pairs];
  const all = pairs.some(([choice]) => choice === value) ? pairs : [[value, value || spec.empty || "Choose"], ...pairs];
  const onChoice = (choice) => {
    if (spec.choose) spec.choose(choice);
    else store(spec, slot, choice);
    spec.onChoice?.(choice);
  };
  return labelled(spec, slot, dropDown(slot.path, all, value, onChoice));
}

function selectByName(spec, slot, choices, nameOf) {
  const pairs = choices.map((choice) => [choice, nameOf(choice)]);
  return select(spec, slot, pairs.sort(([, one], [, other]) => one.localeCompare(other)));
}

const COUNTRIES = new Intl.DisplayNames("en", { type: "region" });
export const region = (spec, slot) => selectByName(spec, slot, spec.choices, (country) => COUNTRIES.of(country));
export const timeZone = (spec, slot) => selectByName(spec, slot, spec.choices, (zone) => zone.replaceAll("_", " "));
export const language = (spec, slot) => selectByName(spec, slot, form.knownLanguages, languageName);

/** One of the organization's connections to language models. */
export function model(spec, slot) {
  const node = select(spec, slot, form.models.map((name) => [name, name]));
  if (!form.readOnly && spec.key === "model") node.lastChild.append(" ", element("a", { href: form.newModelUrl }, "Add a model"));
  return node;
}

export const noTools = () =>
  element("p", { class: "help" }, "There are no tools to choose from. ", element("a", { href: form.toolsUrl }, "Set one up"), ".");

/** One of the organization's tools, which takes no arguments from the form. */
export function anyTool(spec, slot) {
  const node = select(spec, slot, form.tools.map(({ name }) => [name, name]));
  if (!form.tools.length) node.append(noTools());
  return node;
}

export function tools(spec, slot) {
  const chosen = () => slot.value ?? [];
  const names = [...new Set([...form.tools.map(({ name }) => name), ...chosen()])];
  const row = (name) => {
    const onTick = (ticked) => slot.write(ticked ? [...chosen(), name] : chosen().filter((other) => other !== name));
    const about = element("bdi", { class: "help" }, form.tools.find((tool) => tool.name === name)?.description);
    const tick = tickBox(`${slot.path}.${name}`, chosen().includes(name), onTick);
    return element("label", { class: "check tool" }, tick, element("bdi", {}, name), about);
  };
  return grouped(spec, slot, names.length ? names.map(row) : noTools());
}
