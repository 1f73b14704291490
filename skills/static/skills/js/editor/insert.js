// The menu that puts a placeholder into a text.
import { element } from "../dom.js";
import { optionsOf } from "./controls.js";
import { dataMenu, dataRows } from "./data-menu.js";
import { isWhole, itemFields, sourcesFor } from "./known-data.js";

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
// By the kind of data. A number may be a code, which must not get separators.
const SUITS = { date: "date", time: "time", choice: "label" };

export function insertMenu(box) {
  const node = dataMenu(element("summary", { class: "insert" }, "Insert data"), () => {
    const { controls, suffix } = formatPicker();
    const insert = ({ path, format }) => {
      const ending = suffix(format);
      if (ending === undefined) return;
      node.open = false;
      box.setRangeText(`{{${path}${ending}}}`, box.selectionStart, box.selectionEnd, "end");
      box.dispatchEvent(new Event("input"));
      box.focus();
    };
    const place = box.dataset.key;
    const sources = sourcesFor(place).map((source) => ({ ...source, fields: source.fields.flatMap((field) => waysToWrite(field, place)) }));
    return [controls, element("hr"), ...dataRows(sources, insert), element("hr"), typedPath(insert)];
  });
  return node;
}

/** The field with the `format` that suits it. A list of objects has one for each of their fields. */
function waysToWrite(field, place) {
  const { path, kind, values } = field;
  if (kind === "choice" || (kind === "list" && values)) return { ...field, format: "label", about: kind === "list" ? "The chosen options' labels" : "The chosen option's label" };
  const parts = kind === "list" ? itemFields(path, place).filter((part) => !isWhole(part)) : [];
  if (!parts.length) return { ...field, format: SUITS[kind] };
  return parts.map((part) => ({ path, format: `list:${part.path}`, about: `Each item's ${part.path}, a line each` }));
}

/** `suffix(suited)` is what follows the path, or `undefined` while the format's detail is wrong. */
function formatPicker() {
  const select = element("select", {}, optionsOf(Object.entries(FORMATS).map(([name, { label }]) => [name, label])));
  const controls = element("div", { class: "format" }, element("label", {}, "Write it as", select));
  let detail;
  select.addEventListener("change", () => {
    const asked = FORMATS[select.value].detail;
    detail?.remove();
    detail = asked && controls.appendChild(element("input", { ...asked, "aria-label": asked.placeholder }));
  });
  const suffix = (suited) => {
    if (detail && !detail.reportValidity()) return undefined;
    const text = detail?.value.trim();
    const name = select.value === "auto" || (!text && suited?.startsWith(`${select.value}:`)) ? suited : select.value;
    if (!name || name === "plain") return "";
    return text ? `|${name}:${name === "money" ? text.toUpperCase() : text}` : `|${name}`;
  };
  return { controls, suffix };
}

/** For data that has not been seen yet. */
function typedPath(insert) {
  const onkeydown = (event) => {
    const path = event.target.value.trim();
    if (event.key !== "Enter" || !path) return;
    event.preventDefault();
    insert({ path });
  };
  return element("input", { "aria-label": "Other data", placeholder: "Or type one, such as order.total, then press Enter", dir: "auto", onkeydown });
}
