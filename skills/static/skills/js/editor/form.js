// The form on this page: its value, and drawing it again when its structure changes.
import { element, icon } from "../dom.js";
import { clone, parse } from "./json.js";
import { merge } from "./merge.js";
import { Slot } from "./slot.js";

/** Announces "changed" (the value), "moved" (paths now mean other things) and "drawn". */
export const form = Object.assign(new EventTarget(), parse(document.getElementById("form-data").textContent), {
  node: document.getElementById("form"),
  widgets: {},
  opened: new Set(), // the cards and folds that are open
});
form.language = form.defaultLanguage;

export const announce = (name) => form.dispatchEvent(new Event(name));

export const root = new Slot(
  () => form.value,
  (value) => {
    form.value = value;
    announce("changed");
  },
);

let draw, frame;
let updates = [];

export function mount(drawForm) {
  draw = drawForm;
  redraw();
}

/** Keeps something that is on show current, without drawing the form again. */
export function live(update) {
  updates.push(update);
  update();
}

export function liveText(node, text) {
  live(() => setText(node, text()));
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

form.addEventListener("changed", () => {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => updates.forEach((update) => update()));
});

/** The focus goes to the first of `keys` that has a control, or else stays where it was. */
export function redraw(...keys) {
  const { dataset, selectionStart, selectionEnd } = document.activeElement;
  updates = [];
  form.node.replaceChildren(...draw());
  announce("drawn");
  if (keys.some(focus) || !dataset.key) return;
  const control = controlAt(dataset.key);
  control?.focus({ preventScroll: true });
  if (selectionStart != null && control?.selectionStart != null) control.setSelectionRange(selectionStart, selectionEnd);
}

function controlAt(key) {
  const find = (test, text) => document.querySelector(`[data-key${test}"${CSS.escape(text)}"]:not(:disabled)`);
  return find("=", key) ?? find("^=", `${key}.`) ?? find("^=", `${key}:`);
}

export function focus(key) {
  const control = controlAt(key);
  for (let fold = control?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  control?.focus();
  return Boolean(control);
}

/** Makes a change, and offers to take it back. What is typed afterwards stays. */
export function undoable(done, change, ...focusKeys) {
  const before = clone(form.value);
  change();
  const after = clone(form.value);
  rearranged(...focusKeys);
  const undo = () => {
    toast.remove();
    root.write(merge(after, form.value, before, ({ mine, theirs }) => theirs ?? mine));
    rearranged(...focusKeys);
  };
  const toast = tell(done, element("button", { class: "button small", onclick: undo }, "Undo"));
}

export function rearranged(...focusKeys) {
  announce("moved");
  redraw(...focusKeys);
}

export function tell(news, ...buttons) {
  const dismiss = { class: "button quiet icon-only", "aria-label": "Dismiss", onclick: () => toast.remove() };
  const toast = element("div", { class: "notice" }, element("span", { class: "grow" }, news), buttons, element("button", dismiss, icon("close")));
  document.getElementById("news").replaceChildren(toast);
  return toast;
}

let pressed = false;
const waiting = [];
document.addEventListener("mousedown", ({ button, target }) => (pressed = button === 0 && !target.closest("select")), true);
for (const name of ["mouseup", "dragend", "keydown"]) {
  document.addEventListener(name, () => {
    pressed = false;
    if (waiting.length) setTimeout(() => waiting.splice(0).forEach((shift) => shift()));
  }, true);
}

/** For what shifts the page: a button that moves while it is pressed loses its click. */
export function betweenClicks(shift) {
  if (pressed) waiting.push(shift);
  else shift();
}
