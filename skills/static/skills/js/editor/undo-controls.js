// Undo and redo: their buttons and keys, and where one edit ends and the next begins.
import { element } from "../dom.js";
import { iconButton } from "./controls.js";
import { announce, form, replaceValue } from "./form.js";
import { identities } from "./identity.js";
import { isObject, own, same } from "./json.js";
import { tell } from "./news.js";
import { jumpTo } from "./summary.js";
import { edits, withdrawOffers } from "./undo.js";

const TYPING_PAUSE_MS = 1500;

export function undoControls() {
  if (form.readOnly) return "";
  const button = (way, label, keys) => {
    const onclick = ({ currentTarget }) => {
      travel(way);
      currentTarget.focus({ preventScroll: true });
    };
    return iconButton(way, label, onclick, { title: `${label} (${keys.replace("Control", "Ctrl")})`, "aria-keyshortcuts": keys });
  };
  const [undo, redo] = [button("undo", "Undo last edit", "Control+Z"), button("redo", "Redo last edit", "Control+Shift+Z")];
  const update = () => ([undo.ariaDisabled, redo.ariaDisabled] = [!edits.past.length, !edits.future.length]);
  for (const name of ["changed", "travelled"]) form.addEventListener(name, update);
  update();
  for (const name of ["click", "input", "paste", "keydown"]) document.addEventListener(name, noticeEdit, true);
  document.addEventListener("keydown", onShortcut);
  return element("div", { class: "undo-controls" }, undo, redo);
}

let typing = {};

/** Typing in one box is one edit, until a pause or Enter. What a merge types again does not bubble. */
function noticeEdit({ type, target, key, timeStamp, bubbles }) {
  if (!bubbles || (type === "keydown" && key !== "Enter")) return;
  const box = type === "input" && target.selectionStart != null && target.dataset.key;
  if (!box || box !== typing.box || timeStamp - typing.timeStamp > TYPING_PAUSE_MS) edits.endEdit();
  typing = { box, timeStamp };
}

function onShortcut(event) {
  const { target, key, code } = event;
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", ""); // as on an Arabic keyboard
  const way = { Z: event.shiftKey ? "redo" : "undo", Y: event.ctrlKey && "redo" }[letter];
  const isOtherBox = target.selectionStart != null && (!form.node.contains(target) || target.closest(".menu-items"));
  if (!way || isOtherBox || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  travel(way);
}

function travel(way) {
  const count = () => edits[way === "undo" ? "past" : "future"].length;
  if (!count()) return;
  document.activeElement.blur(); // or what is half typed would be typed again
  const found = edits[way]();
  announce("travelled");
  if (!found) return tell("undo", `Nothing is left to ${way}. A colleague's changes stay.`);
  withdrawOffers();
  const path = difference(form.value, found.value).join(".");
  form.language = found.language;
  replaceValue(() => found.value);
  announce("changed");
  jumpTo(path);
}

/** The keys that lead to the first thing that differs. */
function difference(before, after) {
  if (Array.isArray(before) && Array.isArray(after)) {
    const [old, now] = [before, after].map(identities);
    const index = [...now, null].findIndex((id, at) => id !== (old[at] ?? null));
    if (index >= 0) return [Math.min(index, now.length - 1)];
  } else if (!isObject(before) || !isObject(after)) {
    return [];
  }
  const key = Object.keys({ ...before, ...after }).find((each) => !same(own(before, each), own(after, each)));
  return key === undefined ? [] : [key, ...difference(own(before, key), own(after, key))];
}
