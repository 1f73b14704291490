// A tab for each language, with how many of its texts are missing or outdated.
import { element, icon } from "../dom.js";
import { menu, menuItem } from "./controls.js";
import { canShow } from "./fields.js";
import { form, live, liveText, redraw, root, setText } from "./form.js";
import { isObject } from "./json.js";
import { inside, languageName, walk } from "./spec.js";
import { baseOf, lacks, outdatedIn, shownText, translations } from "./texts.js";
import { undoable } from "./undo.js";

const added = new Set(); // they stay on show while nothing is written in them

function allTexts() {
  const texts = [];
  walk(form.spec, form.value, (spec, holder, key) => {
    if (spec.widget === "text" && canShow(spec, holder[key])) texts.push({ spec, value: shownText(spec, holder) });
    const label = spec.shorthand && isObject(holder[key]) && !("label" in holder[key]) && inside(spec, holder[key], "label");
    if (label) texts.push({ spec: label, value: shownText(label, holder[key]) });
  });
  return texts;
}

/** Whether the skill has keywords or examples, and the server found none in this language. */
const lacksTrigger = (tag) => baseOf(tag) !== baseOf(form.defaultLanguage) && form.triggerLanguages?.includes(baseOf(tag)) === false;

export function triggerNote() {
  const name = languageName(form.language);
  const words = `No keyword or example seems to be in ${name}, so customers who write it may not reach this skill. Add a few examples in ${name}.`;
  return liveText(element("p", { class: "warning" }), () => (lacksTrigger(form.language) ? words : ""));
}

export function drawLanguages() {
  for (const { value } of allTexts()) for (const tag of Object.keys(translations(value))) added.add(tag);
  const tags = [...new Set([form.defaultLanguage, ...added, form.language])];
  const gaps = tags.map(() => element("span", { class: "badge warn" }));
  live(() => {
    const texts = allTexts().filter(({ spec }) => !spec.standard);
    tags.forEach((tag, index) => {
      const missing = texts.filter(({ value }) => lacks(value, tag)).length + lacksTrigger(tag);
      const outdated = texts.filter(({ value }) => outdatedIn(value).includes(tag)).length;
      setText(gaps[index], [missing && `${missing} missing`, outdated && `${outdated} outdated`].filter(Boolean).join(", "));
    });
  });
  const onkeydown = ({ key }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) open(tags.at((tags.indexOf(form.language) + by) % tags.length));
  };
  const tabs = element("div", { class: "language-tabs", role: "tablist", "aria-label": "Language", onkeydown }, tags.map((tag, index) => tab(tag, gaps[index])));
  const bar = document.getElementById("languages");
  const inUse = bar.querySelector(".menu[open]"); // a code may be half typed in it
  bar.replaceChildren(tabs, form.readOnly ? "" : (inUse ?? addMenu(tags)));
}

function tab(tag, gaps) {
  const isOpen = tag === form.language;
  const attributes = { role: "tab", "aria-selected": String(isOpen), "aria-controls": "form", tabindex: isOpen ? 0 : -1 };
  return element("button", { ...attributes, "data-key": `language ${tag}`, onclick: () => open(tag) }, languageName(tag), gaps);
}

function open(tag) {
  added.add((form.language = tag));
  redraw(`language ${tag}`);
}

function addMenu(tags) {
  const summary = element("summary", { class: "button quiet small", "aria-label": "Add language" }, icon("plus"), "Language");
  const offered = form.knownLanguages.filter((tag) => !tags.includes(tag)).sort((a, b) => languageName(a).localeCompare(languageName(b)));
  const removal = [menuItem(removeOpen, icon("trash"), `Remove ${languageName(form.language)}`), element("hr")];
  return menu(summary, () => [
    ...(form.language === form.defaultLanguage ? [] : removal),
    ...offered.map((tag) => menuItem(() => open(tag), languageName(tag))),
    element("hr"),
    byLanguageCode(open),
  ]);
}

export function byLanguageCode(onLanguage) {
  const box = element("input", { "aria-label": "Another language, by its code", placeholder: "Or a code, such as pt-BR", "data-key": "language code" });
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" || !box.value.trim()) return;
    try {
      const [tag] = Intl.getCanonicalLocales(box.value.trim().replaceAll("_", "-"));
      box.closest(".menu").open = false;
      onLanguage(tag);
    } catch {
      box.setCustomValidity("This is not a language code.");
      box.reportValidity();
    }
  });
  return box;
}

function removeOpen() {
  const tag = form.language;
  const remove = () => {
    for (const { value } of allTexts()) if (isObject(value)) delete value[tag];
    added.delete(tag);
    form.language = form.defaultLanguage;
    root.write(form.value);
  };
  undoable(`${languageName(tag)} is removed from every text.`, remove, `language ${form.defaultLanguage}`);
}
