// What customers read, in the language whose tab is open.
import { element } from "../dom.js";
import { labelled, store, textBox } from "./controls.js";
import { focus, form, live, liveValue, refresh, setText } from "./form.js";
import { insertMenu } from "./insert.js";
import { isString, own, put } from "./json.js";
import { confirmTranslation, isOutdated } from "./outdated.js";
import { languageName } from "./spec.js";

const RIGHT_TO_LEFT = new Set(["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"]);

export const baseOf = (tag) => tag.split("-")[0];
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

/** What customers read. An option without a label shows its value, which needs translating if it has words. */
export function shownText(spec, holder) {
  const [text, value] = [own(holder, spec.key), own(holder, "value")];
  return spec.key === "label" && writtenIn(text) === undefined && isString(value) && /\p{L}{2}/u.test(value) ? value : text;
}

export function text(spec, slot) {
  const tag = form.language;
  const holder = () => slot.path.split(".").slice(0, -1).reduce(own, form.value);
  const shown = () => (writtenIn(slot.value) === undefined ? shownText(spec, holder()) : slot.value);
  const onText = (words) => {
    const all = translations(shown());
    put(all, tag, words || undefined);
    confirmTranslation(all, tag);
    store(spec, slot, all);
  };
  const placeholder = spec.standard ? own(spec.standard, baseOf(tag)) : spec.empty;
  const attributes = { tag: "textarea", rows: 1, lang: tag, dir: directionOf(tag), placeholder };
  const box = textBox(slot.path, own(translations(slot.value), tag), onText, attributes);
  liveValue(box, () => own(translations(slot.value), tag)?.replace(/\r\n?/g, "\n"));
  if (!spec.standard) live(() => box.classList.toggle("gap", lacks(shown(), tag)));
  const canInsert = slot.path.startsWith("steps.") && !spec.half && !form.readOnly;
  return labelled(spec, slot, box, { beside: canInsert && insertMenu(box), below: element("div", { class: "translating" }, original(shown(), tag), outdatedNote(slot, tag)) });
}

export const outdatedIn = (value) => Object.keys(translations(value)).filter((tag) => isOutdated(translations(value), tag));

/** Under the original it names the translations, and under a translation it offers to keep it. */
function outdatedNote(slot, tag) {
  const tags = () => outdatedIn(slot.value).filter((each) => tag === form.defaultLanguage || each === tag);
  const onclick = () => {
    for (const each of tags()) confirmTranslation(translations(slot.value), each);
    focus(slot.path);
    refresh();
  };
  const words = element("span");
  const note = element("p", { class: "warning outdated" }, words, !form.readOnly && element("button", { type: "button", class: "button quiet small", onclick }, "Still right"));
  live(() => {
    note.hidden = !tags().length;
    setText(words, note.hidden ? "" : `The ${languageName(form.defaultLanguage)} has changed since it was translated into ${tags().map(languageName).join(", ")}.`);
  });
  return note;
}

/** The text to translate from. */
function original(value, tag) {
  const source = writtenIn(value, form.defaultLanguage);
  if (source === undefined || source === tag) return null;
  return element("p", { class: "help original" }, `${languageName(source)}: `, element("bdi", {}, translations(value)[source]));
}
