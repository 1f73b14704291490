// The menu that puts a placeholder into a text.
import { element } from "../dom.js";
import { menu, optionsOf } from "./controls.js";
import { knownData } from "./suggestions.js";

// By the format's name in a placeholder. `detail` asks for what follows its colon.
const FORMATS = {
  auto: { label: "What suits the data" },
  plain: { label: "It is, with no format" },
  date: { label: "A date: Wednesday, March 4, 2026" },
  time: { label: "A time: 2:30 PM" },
  number: { label: "A number: 1,234.5" },
  money: { label: "Money: $19.90", detail: { placeholder: "Currency, such as USD", pattern: "[A-Za-z]{3}", required: true } },
  label: { label: "The chosen option's label" },
  list: { label: "A list, with a line for each item", detail: { placeholder: "The part of each item, such as name" } },
};
// By the type of answer. A number may be a code, which must not get separators.
const SUITS = new Map([["date", "date"], ["time", "time"], ["choice", "label"]]);

export function insertMenu(box) {
  const node = menu(element("summary", { class: "insert" }, "Insert data"), () => {
    const { controls, suffix } = formatPicker();
    const insert = (path, answerType) => {
      const format = suffix(answerType);
      if (format === undefined) return;
      node.open = false;
      box.setRangeText(`{{${path}${format}}}`, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input"));
      box.focus();
    };
    const item = ([path, what, answerType]) => {
      const onclick = (event) => {
        event.stopPropagation(); // the menu stays open if the format lacks its detail
        insert(path, answerType);
      };
      return element("button", { type: "button", onclick }, element("bdi", {}, path), element("span", { class: "help" }, what));
    };
    return [controls, element("hr"), ...knownData().map(item), element("hr"), typedPath(insert)];
  });
  return node;
}

/** `suffix(answerType)` is what follows the path, or `undefined` while the format's detail is wrong. */
function formatPicker() {
  const select = element("select", {}, optionsOf(Object.entries(FORMATS).map(([name, { label }]) => [name, label])));
  const controls = element("div", { class: "format" }, element("label", {}, "Write it as", select));
  let detail;
  select.addEventListener("change", () => {
    const asked = FORMATS[select.value].detail;
    detail?.remove();
    detail = asked && controls.appendChild(element("input", { ...asked, "aria-label": asked.placeholder }));
  });
  const suffix = (answerType) => {
    if (detail && !detail.reportValidity()) return undefined;
    const name = select.value === "auto" ? SUITS.get(answerType) : select.value;
    if (!name || name === "plain") return "";
    const text = detail?.value.trim();
    return text ? `|${name}:${name === "money" ? text.toUpperCase() : text}` : `|${name}`;
  };
  return { controls, suffix };
}

/** The parts of a tool's result are not known beforehand. */
function typedPath(insert) {
  const onkeydown = (event) => {
    const path = event.target.value.trim();
    if (event.key !== "Enter" || !path) return;
    event.preventDefault();
    insert(path);
  };
  return element("input", { "aria-label": "Other data", placeholder: "Or type one, such as order.total, then press Enter", dir: "auto", onkeydown });
}
