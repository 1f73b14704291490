// Draws the messages. Each keeps its element, so that the focus stays and a screen reader reads only what is new.
import { byId, copyOf, element, link, setText } from "./dom.js";
import { directionOf } from "./languages.js";
import { markdown } from "./markdown.js";

export class MessageList {
  #drawn = new Map();
  #actions;

  /** `actions` has `choose(message, choice)`, `rate(message, helpful)` and `edit(message)`. */
  constructor(actions) {
    this.#actions = actions;
  }

  show(messages, { openQuestion, isStalled, language }) {
    const log = byId("log");
    const keys = new Set(messages.map((message) => message.key));
    for (const [key, node] of this.#drawn) {
      if (keys.has(key)) continue;
      node.remove();
      this.#drawn.delete(key);
    }
    let next = log.firstElementChild;
    for (const message of messages) {
      if (!this.#drawn.has(message.key)) this.#drawn.set(message.key, this.#draw(message, language));
      const node = this.#drawn.get(message.key);
      if (node === next) next = node.nextElementSibling;
      else log.insertBefore(node, next);
      if (message.from === "customer") updateOwn(node, message, isStalled, language);
      else updateReply(node, message, message === openQuestion);
    }
  }

  #draw(message, chatLanguage) {
    const node = copyOf(message.from === "customer" ? "own-message" : "reply");
    const part = (name) => node.querySelector(`.${name}`);
    if (message.from === "customer") {
      part("edit").onclick = () => this.#actions.edit(message);
      return node;
    }
    const { choices = [], sources = [] } = message;
    const text = withoutCitation(message.markdown ?? message.text, sources);
    const language = message.language || chatLanguage;
    const directed = (made, words) => Object.assign(made, { dir: directionOf(words, language) });
    const button = (choice) =>
      element("button", { className: "pill", onclick: () => this.#actions.choose(message, choice) }, choice.label);
    const source = ({ title, url }) => Object.assign(link(url, title), { className: "source" });

    node.classList.add(message.from);
    part("sender").dataset.word = `from_${message.from}`;
    directed(part("text"), text).append(...markdown(text));
    if (message.from === "bot" && message.language) part("text").lang = part("choices").lang = message.language;
    part("choices").append(...choices.map((choice) => directed(button(choice), choice.label)));
    part("sources").append(...sources.map((each) => directed(source(each), each.title)));
    for (const thumb of part("rating").querySelectorAll("button")) {
      const helpful = thumb.value === "true";
      thumb.onclick = () => this.#actions.rate(message, message.helpful === helpful ? null : helpful);
    }
    const has = { bubble: text.trim(), choices: choices.length, sources: sources.length, rating: message.can_be_rated };
    for (const name in has) if (!has[name]) part(name).remove();
    return node;
  }
}

/** An article's answer ends in "Source: title address", for channels that cannot list its sources. */
function withoutCitation(text, sources) {
  const [ending, cited] = /\n\n[^\n:：]{1,20}[:：] ?(.+)$/.exec(text) ?? [];
  const isListed = sources.some(({ title, url }) => cited === [title, url].filter(Boolean).join(" "));
  return isListed ? text.slice(0, -ending.length) : text;
}

function updateOwn(node, { text, delivery, language }, isStalled, chatLanguage) {
  const [words, note] = [node.querySelector(".text"), node.querySelector(".delivery")];
  const isRefused = delivery === "refused";
  setText(words, text);
  words.dir = directionOf(text, language || chatLanguage);
  node.classList.toggle("refused", isRefused);
  note.hidden = !(isRefused || (isStalled && delivery === "unsent"));
  note.querySelector("span").dataset.word = isRefused ? "refused" : "unsent";
  note.querySelector(".edit").hidden = !isRefused;
}

function updateReply(node, { helpful, can_be_rated }, isOpenQuestion) {
  for (const button of node.querySelectorAll(".choices button")) button.disabled = !isOpenQuestion;
  if (!can_be_rated) return;
  node.querySelector(".thanks").hidden = helpful === null;
  for (const thumb of node.querySelectorAll(".rating button")) {
    thumb.setAttribute("aria-pressed", thumb.value === String(helpful));
  }
}
