// Opening hours: the periods of each day of the week, and the dates that are closed.
import { element } from "../dom.js";
import { addButton, grouped, iconButton, textBox, tickBox } from "./controls.js";
import { field, strays } from "./fields.js";
import { form, redraw } from "./form.js";
import { timeType } from "./inputs.js";
import { clone } from "./json.js";
import { chosenChips } from "./picks.js";
import { problemsAt } from "./problems.js";
import { whenIdle } from "./typing.js";
import { undoable } from "./undo.js";

const usualDay = () => [["09:00", "17:00"]];
const DATES = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

export function week(spec, slot) {
  const days = spec.fields.filter(({ widget }) => widget === "day");
  const onTick = (isAlwaysOpen) => {
    if (isAlwaysOpen) return undoable("The opening hours are removed.", () => slot.write(null), `${slot.path}:always`);
    slot.write(Object.fromEntries(days.slice(0, 5).map(({ key }) => [key, usualDay()])));
    redraw();
  };
  const always = element("label", { class: "check" }, tickBox(`${slot.path}:always`, slot.value == null, onTick), spec.empty);
  if (slot.value == null) return grouped(spec, slot, always);

  const copyHours = (from) => () => {
    const open = days.filter(({ key }) => slot.at(key).value?.length);
    undoable(`Every open day has ${from.label}'s hours.`, () => open.forEach(({ key }) => slot.at(key).write(clone(slot.at(from.key).value))));
  };
  const first = days.find(({ key }) => slot.at(key).value?.length);
  const rows = spec.fields.map((each) => field(each === first ? { ...each, copyHours: copyHours(each) } : each, slot.at(each.key)));
  return grouped(spec, slot, always, element("div", { class: "week" }, rows), strays(spec, slot));
}

export function day(spec, slot) {
  const periods = slot.value ?? [];
  const onTick = (isOpen) => {
    if (!isOpen) return undoable(`${spec.label} is closed.`, () => slot.write(undefined), `${slot.path}:open`);
    slot.write(usualDay());
    redraw();
  };
  const add = () => {
    slot.write([...periods, ["", ""]]);
    redraw(slot.at(periods.length).path);
  };
  const copy = spec.copyHours && !form.readOnly && element("button", { type: "button", class: "button quiet small add", onclick: spec.copyHours }, "Copy to every open day");
  const hours = periods.length
    ? [element("div", { class: "entries" }, periods.map((_, index) => period(slot, index))), addButton(slot.path, "Add hours", add), copy]
    : [element("span", { class: "muted" }, "Closed")];
  const name = element("label", { class: "check" }, tickBox(`${slot.path}:open`, periods.length > 0, onTick), spec.label);
  return element("div", { class: "day", role: "group", "aria-label": spec.label }, name, ...hours, problemsAt(slot));
}

function period(day, index) {
  const slot = day.at(index);
  // The browser's box has no 24:00, so a closing time of midnight stands for it.
  const closing = slot.at(1).through((time) => (time === "24:00" ? "00:00" : time), (time) => (time === "00:00" ? "24:00" : time));
  const box = (time, label) => textBox(time.path, time.value, (text) => time.write(text), { type: timeType(time.value), dir: "ltr", "aria-label": label });
  const remove = () => undoable("The hours are removed.", () => slot.write(undefined), `${day.path}:add`);
  const button = day.value.length > 1 && iconButton("close", "Remove these hours", remove);
  return element("div", { class: "entry" }, box(slot.at(0), "Opens"), "to", box(closing, "Closes"), button);
}

export function dates(spec, slot) {
  const box = element("input", { type: "date", max: "9999-12-31", "aria-label": "Date to add", "data-key": slot.path });
  const take = () => {
    slot.write([...new Set([...(slot.value ?? []), box.value])].sort());
    box.value = "";
  };
  const add = () => {
    if (box.value) take();
    redraw(slot.path);
  };
  box.addEventListener("keydown", ({ key }) => key === "Enter" && add());
  // A date that is left in the box counts. It is written at once, since the press may be on "Save".
  box.addEventListener("blur", () => {
    if (!box.value) return;
    take();
    whenIdle(() => setTimeout(redraw));
  });
  const nameOf = (date) => (Number.isNaN(Date.parse(date)) ? date : DATES.format(new Date(date)));
  return grouped(spec, slot, element("div", { class: "picks" }, chosenChips(spec, slot, nameOf), !form.readOnly && box, addButton(slot.path, "Add date", add)));
}
