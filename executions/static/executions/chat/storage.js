// What outlasts a reload. A browser may refuse storage, and the chat then lasts as long as the page.

class Store {
  #area;

  constructor(area) {
    this.#area = area;
  }

  get(name) {
    try {
      return JSON.parse(window[this.#area].getItem(keyOf(name)));
    } catch {
      return null;
    }
  }

  /** `null` removes it. */
  set(name, value) {
    try {
      if (value === null) window[this.#area].removeItem(keyOf(name));
      else window[this.#area].setItem(keyOf(name), JSON.stringify(value));
    } catch {
      // It is blocked or full.
    }
  }
}

const keyOf = (name) => `skillengine:${location.pathname}${name}`;

export const browserStore = new Store("localStorage");
export const tabStore = new Store("sessionStorage");

/** Calls the listener when another tab changes that value in the browser's store. */
export function onChangeElsewhere(name, listener) {
  addEventListener("storage", ({ key }) => (key === null || key === keyOf(name)) && listener());
}
