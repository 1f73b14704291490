import { identified, identities } from "./identity.js";
import { own, put } from "./json.js";

/** A place in the form's value. Reading changes nothing; writing makes the objects on the way. */
export class Slot {
  constructor(read, write, path = () => "") {
    Object.assign(this, { read, write, locate: path });
  }

  get value() {
    return this.read();
  }

  /** As the server names it in errors. */
  get path() {
    return this.locate();
  }

  /** `key` may be a function, for a key that is itself being edited. */
  at(key) {
    const name = typeof key === "function" ? key : () => key;
    const write = (value) => {
      const holder = this.value ?? {};
      // What is written in an item's place is that item, edited.
      put(holder, name(), Array.isArray(holder) ? identified(value, identities(holder)[name()]) : value);
      this.write(holder);
    };
    return new Slot(() => own(this.value, name()), write, () => (this.path ? `${this.path}.${name()}` : `${name()}`));
  }

  /** The same place, read through `shown` and written through `stored`. */
  through(shown, stored = (value) => value) {
    return new Slot(() => shown(this.value), (value) => this.write(stored(value)), this.locate);
  }
}
