/** An element. Children that are strings become text, so nothing is ever parsed as HTML. */
export function element(tag, attributes = {}, ...children) {
  const isSvg = tag.startsWith("svg:");
  const node = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

export function icon(name) {
  const href = `${new URL("../icons.svg", import.meta.url)}#${name}`;
  return element("svg:svg", { class: "icon", "aria-hidden": "true" }, element("svg:use", { href }));
}

/** Take away word of an earlier success, which would be read as being about what has just failed. */
export function dropGoodNews() {
  for (const notice of document.querySelectorAll(".success[data-notice]")) notice.remove();
}

/** Tell the operator that something failed, until they dismiss it. */
export function complain(text) {
  dropGoodNews();
  const dismiss = { class: "button quiet icon-only", "aria-label": "Dismiss" };
  const toast = element(
    "div",
    { class: "notice bad", role: "alert" },
    element("span", { class: "grow" }, text),
    element("button", { ...dismiss, onclick: () => toast.remove() }, icon("close")),
  );
  (document.querySelector("dialog[open] .toasts") ?? document.querySelector("body > .toasts")).replaceChildren(toast);
}

/** From the cookie, which stays current when the operator logs in again in another tab. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}
