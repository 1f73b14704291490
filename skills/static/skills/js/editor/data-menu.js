// Choosing data from a list, so that nobody has to type a path.
import { element, icon } from "../dom.js";
import { menu, textBox } from "./controls.js";
import { form, liveValue } from "./form.js";
import { isString } from "./json.js";
import { describe, sourcesFor } from "./known-data.js";
import "./suggestions.js";

const isFirstItem = ({ path, kind }) => kind === "group" && path.endsWith(".0"); // its fields are of more use
const FEW = 14; // a longer list gets a search box

export function dataMenu(summary, items) {
  const node = menu(summary, items);
  node.classList.add("data-menu");
  node.addEventListener("toggle", () => {
    if (!node.open) return;
    node.lastChild.scrollTop = 0;
    node.lastChild.scrollIntoView({ block: "nearest" });
  });
  return node;
}

/** The rows of a menu: a heading for each source, and a button for each of its fields that `fits`. */
export function dataRows(sources, onPick, fits = () => true) {
  const row = (field) => {
    const onclick = (event) => {
      event.stopPropagation(); // `onPick` closes the menu, unless it refuses
      onPick(field);
    };
    return element("button", { type: "button", onclick }, element("bdi", {}, field.path), " ", element("span", { class: "help" }, describe(field)));
  };
  const groups = sources.flatMap(({ title, fields, untested }) => {
    const rows = [...fields.filter((field) => fits(field) && !isFirstItem(field)).map(row), untested && howToLearn(untested)].filter(Boolean);
    return rows.length ? element("div", { class: "data-source", role: "group", "aria-label": title }, element("bdi", { class: "data-title" }, title), rows) : [];
  });
  if (!groups.length) return [element("p", { class: "help" }, "No earlier step has such data.")];
  return groups.flatMap((group) => [...group.querySelectorAll("button")]).length > FEW ? [searchBox(groups), ...groups] : groups;
}

function howToLearn(name) {
  const url = form.tools.find((tool) => tool.name === name)?.url;
  const link = url ? element("a", { href: url }, "Make a test call") : "Make a test call";
  return element("p", { class: "help" }, "Its fields are not known yet. ", link, ", or paste an answer in the test chat.");
}

function searchBox(groups) {
  const oninput = ({ target }) => {
    const words = target.value.trim().toLowerCase();
    for (const group of groups) {
      for (const row of group.querySelectorAll("button")) row.hidden = !row.textContent.toLowerCase().includes(words);
      group.hidden = Boolean(words) && !group.querySelector("button:not([hidden])");
    }
  };
  return element("input", { type: "search", placeholder: "Search", "aria-label": "Search the data", oninput });
}

/** A `box` for a path, inside a `body` with a menu that fills it. */
export function pathBox(slot, onText, { fits, sources = () => sourcesFor(slot.path), ...attributes } = {}) {
  const box = textBox(slot.path, "", onText, { list: "known-data", spellcheck: "false", ...attributes });
  liveValue(box, () => (isString(slot.value) ? slot.value : ""));
  box.addEventListener("pointerenter", () => (box.title = box.value)); // a long path is cut short
  return { box, body: withDataMenu(box, sources, fits) };
}

function withDataMenu(box, sources, fits) {
  if (form.readOnly) return box;
  const pick = ({ path }) => {
    node.open = false;
    box.value = path;
    box.focus();
    for (const name of ["input", "change"]) box.dispatchEvent(new Event(name, { bubbles: true }));
  };
  const summary = element("summary", { "aria-label": "Choose from the known fields", title: "Choose" }, icon("down"));
  const node = dataMenu(summary, () => dataRows(sources(), pick, fits));
  box.addEventListener("input", () => (node.open = false));
  return element("div", { class: "data-box" }, box, node);
}
