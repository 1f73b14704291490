// The form on this page: its value, and drawing it again when its structure changes.
import { follow, received } from "./identity.js";
import { parse, same } from "./json.js";
import { Slot } from "./slot.js";
import { caretOf, typingIn } from "./typing.js";

/** Announces "changed" (the value), "moved" (paths now mean other things) and "drawn". */
export const form = Object.assign(new EventTarget(), parse(document.getElementById("form-data").textContent), {
  node: document.getElementById("form"),
  widgets: {},
  opened: new Set(), // the cards and folds that are open
});
form.value = received(form.stored);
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

/** Keeps a box current with what a rename writes into its place. */
export function liveValue(box, text) {
  live(() => box !== document.activeElement && box.value !== (text() ?? "") && (box.value = text() ?? ""));
  return box;
}

export function refresh() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => updates.forEach((update) => update()));
}

form.addEventListener("changed", refresh);

/** The focus goes to the first of `keys` that has a control, or else stays where it was. */
export function redraw(...keys) {
  const [{ dataset }, putCaret] = [document.activeElement, caretOf(document.activeElement)];
  updates = [];
  form.node.replaceChildren(...draw());
  announce("drawn");
  if (keys.some(focus) || !dataset.key) return;
  const control = controlAt(dataset.key);
  control?.focus({ preventScroll: true });
  if (control) putCaret(control);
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

export function rearranged(...focusKeys) {
  announce("moved");
  redraw(...focusKeys);
}

/** Shows the value that `next()` makes of the form's. What is open, focused or half typed follows its item. */
export function replaceValue(next, ...focusKeys) {
  const control = document.activeElement;
  const isBox = form.node.contains(control) && control.selectionStart != null;
  const [typeAgain, putCaret] = [isBox && typingIn(control), caretOf(control)];
  control.withdraw?.(); // what is unfinished stays out of a merge
  const before = form.value;
  form.value = next();
  form.opened = new Set([...form.opened].map((key) => follow(key, before, form.value).path));
  const place = control.dataset.key && follow(control.dataset.key, before, form.value);
  if (place) control.dataset.key = place.path;
  rearranged(...focusKeys);
  const successor = () => document.querySelector(`[data-key="${CSS.escape(place.path)}"]`);
  if (!isBox || !successor() || !(control.withdraw || same(place.before, place.after))) return;
  typeAgain(successor);
  successor().focus({ preventScroll: true });
  putCaret(successor());
}
