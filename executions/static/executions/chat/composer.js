// The field that the customer types in.
import { byId } from "./dom.js";

const COMPOSING = 229; // Safari ends a composition before the Enter that confirms it, which has this code

export const isComposing = (event) => event.isComposing || event.keyCode === COMPOSING;

export class Composer {
  #field = byId("text");
  #mostCharacters;

  constructor(mostCharacters, { onSend, onChange }) {
    this.#mostCharacters = mostCharacters;
    const form = byId("composer");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#field.value.trim();
      if (!text || this.isTooLong) return;
      this.text = "";
      this.#field.focus();
      onSend(text);
    });
    this.#field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
      event.preventDefault();
      form.requestSubmit();
    });
    this.#field.addEventListener("input", () => {
      const wasTooLong = this.isTooLong;
      this.#fit();
      if (this.isTooLong !== wasTooLong) onChange();
    });
  }

  get text() {
    return this.#field.value;
  }

  set text(text) {
    this.#field.value = text;
    this.#fit();
  }

  /** On a touch screen the field would bring up a keyboard over the messages. */
  focus() {
    (matchMedia("(pointer: coarse)").matches ? byId("scroller") : this.#field).focus();
  }

  #fit() {
    const field = this.#field;
    this.isTooLong = [...field.value].length > this.#mostCharacters;
    field.dir = field.value ? "auto" : "";
    field.style.height = "";
    if (field.value) field.style.height = `${field.scrollHeight}px`;
  }
}
