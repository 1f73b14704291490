// One condition, read as a sentence: data, comparison, value.
import { element } from "../dom.js";
import { canShow, field, group, holdsSomething, strays } from "./fields.js";
import { live } from "./form.js";
import { inWords, isEmpty, isString, own } from "./json.js";
import { problemsAt } from "./problems.js";
import { answerTypeOf, offerValues } from "./suggestions.js";
import { KINDS, typedValue } from "./values.js";

const STARTS = new Map([["yes_no", true], ["number", 0]]); // by the kind of answer that is compared

export function condition(spec, slot) {
  const specs = Object.fromEntries(spec.fields.map((each) => [each.key, each]));
  const [path, value, other, offset] = ["field", "value", "value_from", "offset_days"].map((key) => slot.at(key));
  const isMuddled = other.value == null ? holdsSomething(specs.offset_days, offset.value) : value.value != null;
  if (isMuddled || spec.fields.some((each) => !canShow(each, slot.at(each.key).value))) return group(spec, slot);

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
  const right = element("div", { class: "compared" });
  const drawRight = () => right.replaceChildren(typedValue(value, "Value", { data }));
  const startWith = (start) => {
    value.write(start);
    drawRight();
  };

  const onChoice = (operator) => {
    const isList = Array.isArray(value.value);
    if (operator === "in" && !isList && !data.chosen) startWith(KINDS.list.from(value.value));
    else if (operator !== "in" && isList && value.value.length < 2) startWith(value.value[0] ?? "");
  };
  const left = field(specs.field, path);
  // Text would never equal a yes-or-no answer, so an untouched value takes the answer's kind.
  left.addEventListener("input", () => {
    const start = STARTS.get(answerTypeOf(path.value));
    if (value.value === "" && start !== undefined) startWith(start);
  });

  drawRight();
  live(() => data.chosen || right.querySelectorAll("input").forEach((box) => offerValues(box, path.value)));
  const sentence = element("div", { class: "condition" }, left, field({ ...specs.operator, onChoice }, slot.at("operator")), right);
  return element("div", { class: "field" }, sentence, problemsAt(slot), strays(spec, slot));
}

export function conditionInWords(spec, condition) {
  const [path, operator, value, other] = ["field", "operator", "value", "value_from"].map((key) => own(condition, key));
  const comparison = isString(operator) && own(spec.fields.find(({ key }) => key === "operator").names, operator);
  return isEmpty(path) ? "…" : `${inWords(path)} ${comparison || "?"} ${inWords(other ?? value)}`;
}
