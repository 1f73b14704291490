// The plain parts that every widget is made of.
import { element, icon } from "../dom.js";
import { form } from "./form.js";
import { isEmpty } from "./json.js";
import { problemsAt } from "./problems.js";

let ids = 0;
export const newId = () => `field-${++ids}`;

/** `key` finds the control again after the form is drawn anew. */
export function textBox(key, value, onText, { tag = "input", ...attributes } = {}) {
  const box = element(tag, { "data-key": key, dir: "auto", autocomplete: "off", readonly: form.readOnly, ...attributes });
  box.value = value ?? "";
  box.addEventListener("input", () => onText(box.value));
  return box;
}

export const optionsOf = (pairs) => pairs.map(([value, label]) => element("option", { value }, label));

/** `pairs` are `[value, label]`. */
export function dropDown(key, pairs, value, onChoice, attributes = {}) {
  const select = element("select", { "data-key": key, disabled: form.readOnly, ...attributes }, optionsOf(pairs));
  select.value = value;
  select.addEventListener("change", () => onChoice(select.value));
  return select;
}

export function tickBox(key, checked, onTick) {
  const onchange = ({ target }) => onTick(target.checked);
  return element("input", { type: "checkbox", "data-key": key, checked, disabled: form.readOnly, onchange });
}

/** Buttons that edit are left out for a reader. */
export function iconButton(name, label, onclick, attributes = {}) {
  const looks = { type: "button", class: "button quiet icon-only", "aria-label": label, title: label };
  return !form.readOnly && element("button", { ...looks, onclick, ...attributes }, icon(name));
}

export function addButton(key, label, onclick) {
  const attributes = { type: "button", class: "button quiet small add", "data-key": `${key}:add`, onclick };
  return !form.readOnly && element("button", attributes, icon("plus"), label);
}

/** Its items are made when it opens, so they are current. */
export function menu(summary, items) {
  const list = element("div", { class: "menu-items" });
  summary.addEventListener("click", () => list.replaceChildren(...items()));
  return element("details", { class: "menu" }, summary, list);
}

export function menuItem(action, ...children) {
  const onclick = ({ currentTarget }) => {
    const parent = currentTarget.closest(".menu");
    parent.open = false;
    parent.firstChild.focus();
    action();
  };
  return element("button", { type: "button", onclick }, ...children);
}

/** Emptying a field takes it out, unless the shape needs it. */
export function store(spec, slot, value) {
  slot.write(isEmpty(value) && !spec.required ? undefined : value);
}

const classOf = (spec) => ["field", ...["half", "leads"].filter((trait) => spec[trait])].join(" ");

/** One control with its label, help and problems. */
export function labelled(spec, slot, control, { body = control, beside, below } = {}) {
  control.id = newId();
  const help = spec.help ? element("p", { class: "help", id: newId() }, spec.help) : null;
  const problems = problemsAt(slot, control);
  control.setAttribute("aria-describedby", help ? `${problems.id} ${help.id}` : problems.id);
  const label = element("label", { for: control.id, class: control.type === "checkbox" ? "check" : "label" }, spec.label);
  if (control.type === "checkbox") label.prepend(control);
  const head = beside ? element("div", { class: "label-row" }, label, beside) : label;
  return element("div", { class: classOf(spec) }, head, !label.contains(body) && body, problems, below, help);
}

/** Several controls under one label. */
export function grouped(spec, slot, ...children) {
  const legend = spec.label ? element("legend", {}, spec.label) : null;
  const help = spec.help ? element("p", { class: "help" }, spec.help) : null;
  return element(legend ? "fieldset" : "div", { class: classOf(spec) }, legend, help, problemsAt(slot), ...children);
}
