// The states that a value has been in, for undo and redo.
import { copy } from "./identity.js";
import { same } from "./json.js";
import { spellOut } from "./meaning.js";
import { merge } from "./merge.js";

export const MOST_EDITS = 100;

const keepTheirs = ({ theirs, combine }) => combine?.(keepTheirs) ?? theirs;

/**
 * A colleague's change is merged into every remembered state, and wins there, so no state is without it.
 * That is done when a state is needed, since most never are.
 */
export class History {
  #form;
  #theirs = {}; // the end of a chain of colleagues' changes, each with its `next`
  #present;
  #isEditOpen = false;
  past = [];
  future = [];

  /** `form` has the `spec`, the `value`, the `defaultLanguage` and the open `language`. */
  constructor(form) {
    this.#form = form;
    this.#present = this.snapshot();
  }

  /** Returns a function that gives the value as it is now, with what colleagues have changed by then. */
  snapshot(value = this.#form.value) {
    let [state, seen] = [this.#kept(value), this.#theirs];
    return () => {
      for (; seen.next; seen = seen.next) {
        const [base, mine, theirs] = [seen.next.before, state, seen.next.after].map((each) => this.#opened(each));
        state = this.#kept(merge(this.#form, base, mine, theirs, keepTheirs).merged);
      }
      return this.#opened(state);
    };
  }

  /** Changes count as one edit until `endEdit`. */
  changed() {
    if (this.#isEditOpen) this.#present = this.snapshot();
    if (this.#isEditOpen || same(this.#present(), this.#form.value)) return;
    this.past = [...this.past.slice(1 - MOST_EDITS), { state: this.#present, language: this.#form.language }];
    [this.#present, this.#isEditOpen, this.future] = [this.snapshot(), true, []];
  }

  endEdit() {
    this.#isEditOpen = false;
  }

  /** A colleague's change is about to make `next` of the form's value. */
  theyChanged(next) {
    this.#theirs = this.#theirs.next = { before: this.#kept(this.#form.value), after: this.#kept(next) };
    this.#present = this.snapshot(next);
  }

  /** The `value` to show and the `language` that was open, or nothing if there is no edit left. */
  undo() {
    return this.#travel(this.past, this.future);
  }

  redo() {
    return this.#travel(this.future, this.past);
  }

  #travel(from, to) {
    this.endEdit();
    while (from.length) {
      const { state, language } = from.pop();
      const value = state();
      if (same(value, this.#form.value)) continue; // a colleague has written over that edit
      to.push({ state: this.snapshot(), language });
      this.#present = this.snapshot(value);
      return { value, language };
    }
  }

  #kept(value) {
    return { value: copy(value), language: this.#form.defaultLanguage };
  }

  #opened({ value, language }) {
    value = copy(value);
    if (language !== this.#form.defaultLanguage) spellOut(this.#form.spec, value, language);
    return value;
  }
}
