// The form's history, and a notice that takes back one removal and leaves all that was done since.
import { element } from "../dom.js";
import { announce, form, rearranged, replaceValue } from "./form.js";
import { History } from "./history.js";
import { merge } from "./merge.js";
import { tell } from "./news.js";

export const edits = new History(form);
form.addEventListener("changed", () => edits.changed());

const removals = [];
let offer;

/** Makes a change, draws the form again, and offers to take the change back. */
export function undoable(done, change, ...focusKeys) {
  withUndo(done, change, ...focusKeys);
  rearranged(...focusKeys);
}

/** For a change that draws itself. */
export function withUndo(done, change, ...focusKeys) {
  const before = edits.snapshot();
  change();
  removals.push({ done, before, after: edits.snapshot(), focusKeys });
  offerLatest();
}

export function withdrawOffers() {
  removals.length = 0;
  offer?.remove();
}

function offerLatest() {
  const onclick = () => {
    offer.remove();
    takeBack(removals.pop());
    if (removals.length) offerLatest();
  };
  offer = tell("undo", removals.at(-1).done, element("button", { class: "button small", onclick }, "Undo"));
}

function takeBack({ before, after, focusKeys }) {
  replaceValue(() => merge(form, after(), form.value, before(), settle).merged, ...focusKeys);
  announce("changed");
}

/** What has been written into an emptied field stays, and so does a later deletion. A changed kind goes back. */
function settle({ base, mine, theirs, combine }) {
  return combine?.(settle) ?? (base === undefined || mine === undefined ? mine : theirs);
}
