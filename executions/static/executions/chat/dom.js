// Builds elements. Strings become text nodes, so nothing that anyone wrote is read as HTML.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A copy of one of the page's templates. */
export const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);

/** A screen reader reads a live region again whenever it is written to. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** A link if the address is a safe one, and otherwise only its words. */
export function link(address, ...children) {
  if (!/^(https?:\/\/[^\s/]|mailto:|tel:)/i.test(address ?? "")) return element("span", {}, ...children);
  return element("a", { href: address, target: "_blank", rel: "noopener noreferrer" }, ...children);
}
