// What the server holds, and taking in a version that someone else has stored.
import { form, replaceValue } from "./form.js";
import { copy, received } from "./identity.js";
import { spellOut } from "./meaning.js";
import { merge } from "./merge.js";
import { edits } from "./undo.js";

/** The version that the form's value is an edit of. */
export const stored = { value: copy(form.value) };

/** Before the default language changes, plain strings are marked with the one that they are in. */
export function followLanguage({ defaultLanguage = form.defaultLanguage }) {
  if (defaultLanguage === form.defaultLanguage) return;
  replaceValue(() => {
    const value = copy(form.value);
    for (const each of [value, stored.value]) spellOut(form.spec, each, form.defaultLanguage);
    form.defaultLanguage = defaultLanguage;
    return value;
  });
}

export const keepMine = ({ mine, combine }) => combine?.(keepMine) ?? mine;

/** Where the form's value collides with what the server has sent. */
export function collisions(theirs) {
  const found = [];
  merge(form, stored.value, form.value, received(theirs), (collision) => {
    found.push(collision);
    return collision.mine;
  });
  return found;
}

/** `settle` gives the value to keep for each collision. */
export function takeIn(theirs, settle = keepMine) {
  replaceValue(() => {
    const outcome = merge(form, stored.value, form.value, received(theirs), settle);
    stored.value = outcome.theirs;
    edits.theyChanged(outcome.merged);
    return outcome.merged;
  });
}
