// What customers read, in the language whose tab is open.
import { element } from "../dom.js";
import { labelled, store, textBox } from "./controls.js";
import { form, live, liveValue } from "./form.js";
import { insertMenu } from "./insert.js";
import { isString, own, put } from "./json.js";
import { languageName } from "./spec.js";

const RIGHT_TO_LEFT = new Set(["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"]);

const baseOf = (tag) => tag.split("-")[0];
const directionOf = (tag) => (RIGHT_TO_LEFT.has(baseOf(tag)) ? "rtl" : "auto");

/** A plain string is in the default language. */
export const translations = (value) => (isString(value) ? { [form.defaultLanguage]: value } : { ...value });

/** The language to read a text in: the open one, the default, or any that is written. */
export function writtenIn(value, first = form.language) {
  const all = translations(value);
  return [first, form.defaultLanguage, ...Object.keys(all)].find((tag) => own(all, tag)?.trim());
}

export function lacks(value, tag) {
  const all = translations(value);
  return writtenIn(value) !== undefined && ![tag, baseOf(tag)].some((each) => own(all, each)?.trim());
}

export function text(spec, slot) {
  const tag = form.language;
  const onText = (words) => {
    const all = translations(slot.value);
    put(all, tag, words || undefined);
    store(spec, slot, all);
  };
  const placeholder = spec.standard ? own(spec.standard, baseOf(tag)) : spec.empty;
  const attributes = { tag: "textarea", rows: 1, lang: tag, dir: directionOf(tag), placeholder };
  const box = textBox(slot.path, own(translations(slot.value), tag), onText, attributes);
  liveValue(box, () => own(translations(slot.value), tag)?.replace(/\r\n?/g, "\n"));
  if (!spec.standard) live(() => box.classList.toggle("gap", lacks(slot.value, tag)));
  const canInsert = slot.path.startsWith("steps.") && !spec.half && !form.readOnly;
  return labelled(spec, slot, box, { beside: canInsert && insertMenu(box), below: original(slot.value, tag) });
}

/** The text to translate from. */
function original(value, tag) {
  const source = writtenIn(value, form.defaultLanguage);
  if (source === undefined || source === tag) return null;
  return element("p", { class: "help original" }, `${languageName(source)}: `, element("bdi", {}, translations(value)[source]));
}
