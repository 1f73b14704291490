// Takes back a change that dropped something, and leaves all that was done since.
import { element } from "../dom.js";
import { announce, form, rearranged, replaceValue } from "./form.js";
import { copy } from "./identity.js";
import { spellOut } from "./meaning.js";
import { merge } from "./merge.js";
import { tell } from "./news.js";

const changes = [];

/** Makes a change, draws the form again, and offers to take the change back. */
export function undoable(done, change, ...focusKeys) {
  withUndo(done, change, ...focusKeys);
  rearranged(...focusKeys);
}

/** For a change that draws itself. */
export function withUndo(done, change, ...focusKeys) {
  const before = copy(form.value);
  change();
  changes.push({ done, before, after: copy(form.value), language: form.defaultLanguage, focusKeys });
  offerLatest();
}

function offerLatest() {
  const onclick = () => {
    toast.remove();
    undo(changes.pop());
    if (changes.length) offerLatest();
  };
  const toast = tell("undo", changes.at(-1).done, element("button", { class: "button small", onclick }, "Undo"));
}

function undo({ before, after, language, focusKeys }) {
  if (language !== form.defaultLanguage) for (const value of [before, after]) spellOut(form.spec, value, language);
  replaceValue(() => merge(form, after, form.value, before, settle).merged, ...focusKeys);
  announce("changed");
}

/** What has been written into an emptied field stays, and so does a later deletion. A changed kind goes back. */
function settle({ base, mine, theirs, combine }) {
  return combine?.(settle) ?? (base === undefined || mine === undefined ? mine : theirs);
}
