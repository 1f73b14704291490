// One condition, read as a sentence: data, comparison, value. The data decides what the others offer.
import { element } from "../dom.js";
import { canShow, field, group, holdsSomething, strays } from "./fields.js";
import { focus, live } from "./form.js";
import { inWords, isEmpty, isString, own, same } from "./json.js";
import { fieldAt, valuesOf } from "./known-data.js";
import { oneValue, severalValues } from "./known-values.js";
import { problemsAt } from "./problems.js";
import { capitalised } from "./spec.js";
import { KINDS, typedValue } from "./values.js";

const ORDERED = ["eq", "neq", "gt", "gte", "lt", "lte"];
// By the kind of data. A text may be a number in a tool's answer, so it keeps them all.
const OPERATORS = { yes_no: ["eq", "neq"], number: [...ORDERED, "in"], date: ORDERED, time: ORDERED, list: ["contains"], group: ["eq", "neq"] };
const IN_TIME = { gt: "is after", gte: "is not before", lt: "is before", lte: "is not after" };
const STARTS = { yes_no: true, number: 0 };
const FORMS = { date: /^(\d{4}-\d\d-\d\d)?$/, time: /^(\d\d:\d\d)?$/ }; // what the browser's own boxes can show

function operatorsFor(known, all) {
  if (known?.kind === "list" || !known?.values) return OPERATORS[known?.kind] ?? all;
  return known.values.every(([value]) => typeof value === "number") ? OPERATORS.number : ["eq", "neq", "in"];
}

export function condition(spec, slot) {
  const specs = Object.fromEntries(spec.fields.map((each) => [each.key, each]));
  const [path, operator, value, other, offset] = ["field", "operator", "value", "value_from", "offset_days"].map((key) => slot.at(key));
  const isMuddled = other.value == null ? holdsSomething(specs.offset_days, offset.value) : value.value != null;
  if (isMuddled || spec.fields.some((each) => !canShow(each, slot.at(each.key).value))) return group(spec, slot);

  let known;
  let isTyped = false; // the operator has turned down the list of values
  const data = {
    get chosen() {
      return other.value != null;
    },
    get path() {
      return other.value;
    },
    choose(isChosen) {
      other.write(isChosen ? "" : undefined);
      (isChosen ? value : offset).write(undefined);
    },
    box: () => [field({ ...specs.value_from, required: true }, other), element("div", { class: "offset" }, field({ ...specs.offset_days, empty: "0" }, offset))],
  };

  function valueControl() {
    const pairs = !isTyped && !data.chosen && valuesOf(known);
    const typeInstead = () => {
      isTyped = true;
      drawValue();
      focus(`${value.path}:kind`);
    };
    if (pairs && operator.value === "in" && Array.isArray(value.value)) return severalValues(value, pairs);
    if (pairs && (known.kind === "list" ? ["contains"] : ["eq", "neq"]).includes(operator.value)) return oneValue(value, pairs, typeInstead);
    const node = typedValue(value, "Value", { data });
    if (isString(value.value) && FORMS[known?.kind]?.test(value.value)) {
      node.querySelector("input").type = known.kind;
      node.querySelector("option[value=text]").textContent = capitalised(known.kind);
    }
    return node;
  }

  const [middle, right] = [element("div"), element("div", { class: "compared" })];
  const drawValue = () => right.replaceChildren(valueControl());

  function fitValueTo(choice) {
    const isList = Array.isArray(value.value);
    if (choice === "in" && !isList && !data.chosen) value.write(KINDS.list.from(value.value));
    else if (choice !== "in" && isList && value.value.length < 2) value.write(value.value[0] ?? "");
    drawValue();
  }

  function draw() {
    const fitting = operatorsFor(known, specs.operator.choices);
    const choices = specs.operator.choices.filter((each) => fitting.includes(each) || each === operator.value);
    const names = { ...specs.operator.names, ...(FORMS[known?.kind] && IN_TIME) };
    middle.replaceChildren(field({ ...specs.operator, choices, names, onChoice: fitValueTo }, operator));
    drawValue();
  }

  /** Draws again when what is known has changed, but never under the operator's hands. */
  function follow() {
    const latest = fieldAt(path.value, slot.path);
    const isInUse = middle.contains(document.activeElement) || right.contains(document.activeElement);
    if (right.firstChild && (isInUse || same([latest?.kind, latest?.values], [known?.kind, known?.values]))) return;
    known = latest;
    draw();
  }

  // A condition that has no value yet starts with what suits its data.
  let suggested = "";
  const left = field(specs.field, path);
  left.addEventListener("input", ({ target }) => {
    if (target.dataset.key !== path.path) return;
    known = fieldAt(path.value, slot.path);
    isTyped = false;
    if (value.value === suggested) {
      const fitting = operatorsFor(known, specs.operator.choices);
      if (!fitting.includes(operator.value)) operator.write(fitting[0]);
      value.write((suggested = STARTS[known?.kind] ?? ""));
    }
    draw();
  });

  live(follow);
  return element("div", { class: "field" }, element("div", { class: "condition" }, left, middle, right), problemsAt(slot), strays(spec, slot));
}

export function conditionInWords(spec, condition) {
  const [path, operator, value, other] = ["field", "operator", "value", "value_from"].map((key) => own(condition, key));
  const comparison = isString(operator) && own(spec.fields.find(({ key }) => key === "operator").names, operator);
  return isEmpty(path) ? "…" : `${inWords(path)} ${comparison || "?"} ${inWords(other ?? value)}`;
}
