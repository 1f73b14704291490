// Skill Engine's web chat: a button, and a frame that keeps the chat apart from this site's styles and scripts.
(() => {
  "use strict";
  const settings = JSON.parse("{{ settings|escapejs }}");
  const script = document.currentScript;
  const page = new URL("./?widget", script.src);
  const ICONS = {
    open: "M12 3.5c-5 0-9 3.5-9 7.9 0 2.2 1 4.1 2.6 5.5L5 21l4.3-2c.9.2 1.8.3 2.7.3 5 0 9-3.5 9-7.9s-4-7.9-9-7.9ZM8 11.5h.1m3.85 0h.1m3.85 0h.1",
    close: "m6 9.5 6 6 6-6",
  };

  const host = document.createElement("skillengine-chat");
  const box = document.createElement("div");
  const button = document.createElement("button");
  const icon = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const outline = icon.appendChild(document.createElementNS(icon.namespaceURI, "path"));
  let frame;
  let isReady = false;
  let isOpen = false;
  let wantsFocus = false;
  let hasUnread = false;

  // The browser enforces this too, by the frame's policy. Here it only spares the site a dead button.
  function isAllowed(origin) {
    const [start, end] = origin.split("*");
    return end === undefined ? origin === location.origin : location.origin.startsWith(start) && location.origin.endsWith(end);
  }

  /** Reads a flag in the site's storage, after setting it if a value is given. */
  function flag(area, name, value) {
    const key = `skillengine:${page.pathname}${name}`;
    try {
      if (value) window[area].setItem(key, "true");
      else if (value === false) window[area].removeItem(key);
      return window[area].getItem(key) !== null;
    } catch {
      return false; // storage is blocked
    }
  }

  function words() {
    const wanted = [document.documentElement.lang, ...navigator.languages, settings.default_language];
    const language = wanted.map((tag) => tag.slice(0, 2).toLowerCase()).find((tag) => tag in settings.words);
    return settings.words[language ?? "en"];
  }

  function draw() {
    button.setAttribute("aria-label", words()[isOpen ? "close" : hasUnread ? "open_unread" : "open"]);
    button.setAttribute("aria-expanded", isOpen);
    button.classList.toggle("unread", hasUnread && !isOpen);
    box.classList.toggle("ready", isReady);
    outline.setAttribute("d", isOpen ? ICONS.close : ICONS.open);
    if (frame) frame.hidden = !isOpen;
  }

  function tellChat() {
    if (!isReady) return;
    const { identity } = script.dataset;
    const language = document.documentElement.lang;
    if (wantsFocus) frame.focus();
    frame.contentWindow?.postMessage({ type: "skillengine:site", isOpen, wantsFocus, identity, language }, page.origin);
    wantsFocus = false;
  }

  function load() {
    frame?.remove();
    frame = Object.assign(document.createElement("iframe"), { src: page, title: settings.title || words().title });
    box.append(frame);
  }

  function setOpen(value) {
    isOpen = wantsFocus = value;
    flag("sessionStorage", "open", isOpen);
    if (isOpen && !isReady) load(); // again, if the connection was down the last time
    draw();
    tellChat();
    if (!isOpen) button.focus();
  }

  function hearChat({ source, origin, data }) {
    if (origin !== page.origin || source !== frame?.contentWindow) return;
    if (data.type === "close") return setOpen(false);
    if (data.type === "ready") {
      isReady = true;
      draw();
      return tellChat();
    }
    hasUnread = data.hasUnread;
    flag("localStorage", "begun", data.hasBegun);
    draw();
  }

  function start() {
    if (document.querySelector(`skillengine-chat[data-path="${page.pathname}"]`)) return;
    host.dataset.path = page.pathname;
    // A site's Content-Security-Policy may forbid a <style>.
    const styles = new CSSStyleSheet();
    styles.replaceSync(settings.styles);
    host.attachShadow({ mode: "open" }).adoptedStyleSheets = [styles];
    for (const [name, color] of Object.entries(settings.palette)) box.style.setProperty(name, color);
    icon.setAttribute("viewBox", "0 0 24 24");
    icon.setAttribute("aria-hidden", "true");
    button.append(icon);
    box.append(button);
    host.shadowRoot.append(box);
    document.body.append(host);

    button.addEventListener("click", () => setOpen(!isOpen));
    document.addEventListener("skillengine:open", () => setOpen(true));
    addEventListener("message", hearChat);
    new MutationObserver(tellChat).observe(script, { attributeFilter: ["data-identity"] });

    // Someone who has never chatted costs the server nothing more than this script.
    isOpen = flag("sessionStorage", "open");
    if (isOpen || flag("localStorage", "begun")) load();
    draw();
  }

  if (![page.origin, ...settings.allowed_origins].some(isAllowed)) {
    console.error(`Skill Engine: add ${location.origin} to the web chat's allowed origins to show the chat here.`);
  } else if (document.body) start();
  else document.addEventListener("DOMContentLoaded", start);
})();
