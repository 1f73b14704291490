// Brings the page up to date with a conversation.
import { byId, setText } from "./dom.js";
import { bestLanguage, directionOf, directionOfLanguage } from "./languages.js";

const NEAR_THE_END = 60; // pixels

export class Screen {
  #settings;
  #list;
  #isAtTheEnd = true;

  constructor(settings, list) {
    this.#settings = settings;
    this.#list = list;
    for (const [name, color] of Object.entries(settings.palette)) document.documentElement.style.setProperty(name, color);
    // New messages are followed, unless the customer has gone back to read.
    const scroller = byId("scroller");
    let top = 0;
    scroller.addEventListener("scroll", () => {
      const isNear = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_THE_END;
      if (isNear || scroller.scrollTop < top) this.#isAtTheEnd = isNear;
      top = scroller.scrollTop;
    });
    const sizes = new ResizeObserver(() => this.#isAtTheEnd && this.scrollToTheEnd());
    sizes.observe(scroller);
    sizes.observe(scroller.firstElementChild);
  }

  scrollToTheEnd() {
    this.#isAtTheEnd = true;
    byId("scroller").scrollTop = byId("scroller").scrollHeight;
  }

  show(conversation, { siteLanguage, problem }) {
    const { transcript, visitor } = conversation;
    const wanted = [transcript.language, siteLanguage, ...navigator.languages, this.#settings.default_language];
    const language = bestLanguage(this.#settings.words, wanted);
    const words = this.#settings.words[language];
    const state = conversation.hasPerson ? conversation.state : "bot";
    const title = this.#settings.title || words.title;

    Object.assign(document.documentElement, { lang: language, dir: directionOfLanguage(language) });
    document.title = title;
    setText(byId("title"), title);
    byId("title").dir = directionOf(title, language);
    byId("chat").dataset.state = state;
    byId("state").dataset.word = `state_${state}`;
    byId("waiting").hidden = state !== "waiting";
    byId("typing").hidden = !conversation.isReplyDue || conversation.hasPerson || Boolean(conversation.problem);
    byId("restart").hidden = Boolean(visitor.identity) || !transcript.messages.length;
    byId("text").placeholder = words.write;
    setText(byId("problem"), words[problem] ?? "");

    this.#list.show([this.#greeting(wanted, language), ...transcript.messages], {
      openQuestion: state === "with_agent" ? null : transcript.openQuestion,
      isStalled: Boolean(conversation.problem),
      language: wanted.find(Boolean),
    });
    for (const node of document.querySelectorAll("[data-word]")) setText(node, words[node.dataset.word]);
    for (const node of document.querySelectorAll("[data-label]")) {
      node.setAttribute("aria-label", words[node.dataset.label]);
      if (node.matches("button")) node.title = words[node.dataset.label];
    }
    // A screen reader is told of new messages, and not of the history.
    const liveness = conversation.hasHistory ? "polite" : "off";
    setTimeout(() => byId("log").setAttribute("aria-live", liveness), 100);
    byId("chat").hidden = false;
  }

  #greeting(wanted, ownLanguage) {
    const { greeting, words } = this.#settings;
    const language = bestLanguage(greeting, wanted) ?? ownLanguage;
    return { key: `greeting ${language}`, from: "bot", text: greeting[language] ?? words[language].greeting, language };
  }
}
