// The steps of a flow, as cards. A folded card has no fields drawn, so a long flow stays light.
import { element, icon } from "../dom.js";
import { conditionInWords } from "./conditions.js";
import { grouped, iconButton } from "./controls.js";
import { canShow, fieldsOf, moveButtons, stray, strays } from "./fields.js";
import { cardKey, flowNamed, indexOfStep, stepsOf } from "./flow.js";
import { form, liveText, redraw } from "./form.js";
import { inWords, isEmpty, own } from "./json.js";
import { isUnder, problemCount, problemsAt } from "./problems.js";
import { inside, stepTitle, walk } from "./spec.js";
import { addStep, deleteStep, duplicateStep, moveStep } from "./step-edits.js";
import { outdatedIn, translations, writtenIn } from "./texts.js";

export function steps(spec, slot) {
  const cards = stepsOf().map((_, index) => element("li", {}, card(spec, slot, index)));
  return grouped(spec, slot, element("ol", { class: "steps" }, cards), !form.readOnly && adder(spec.types));
}

export function showStep(id) {
  const index = indexOfStep(id);
  if (index < 0) return;
  form.opened.add(cardKey(stepsOf()[index]));
  redraw(`steps.${index}`);
  document.activeElement.closest("li")?.scrollIntoView({ block: "start" });
}

function adder(types) {
  const button = ([type, { label, help }]) => {
    const onclick = () => addStep(type);
    const attributes = { type: "button", class: `button is-${type}`, title: help, "aria-label": `Add step: ${label}`, "data-key": `steps:${type}`, onclick };
    return element("button", attributes, icon(type), label);
  };
  return element("div", { class: "adder" }, element("span", { class: "label" }, "Add a step"), Object.entries(types).map(button));
}

function card(listSpec, listSlot, index) {
  const [slot, spec] = [listSlot.at(index), inside(listSpec, listSlot.value, index)];
  if (!spec) return stray(`Step ${index + 1}`, slot);
  const step = slot.value;
  const isOpen = form.opened.has(cardKey(step));
  const onclick = () => {
    form.opened[isOpen ? "delete" : "add"](cardKey(step));
    redraw(slot.path);
  };
  const title = liveText(element("bdi", { class: "step-title" }), () => stepTitle(step));
  const toggle = element(
    "button",
    { type: "button", class: "step-toggle", "aria-expanded": String(isOpen), "data-key": slot.path, onclick },
    element("span", { class: "step-icon" }, icon(step.type)),
    element(
      "span",
      { class: "grow" },
      element("span", { class: "step-line" }, `${index + 1}.`, title, element("span", { class: "help" }, spec.label), problemCount(({ path }) => isUnder(path, slot.path)), outdatedBadge(spec, step)),
      !isOpen && liveText(element("bdi", { class: "step-gist" }), () => gist(spec, step)),
    ),
  );
  const head = element("div", { class: "step-head" }, toggle, buttons(listSlot, index));
  const body = isOpen && element("div", { class: "step-body" }, problemsAt(slot), fieldsOf(spec.fields, slot), strays(spec, slot, "type"));
  const counted = !isOpen && element("div", { hidden: true }, problemsAt(slot));
  return element("div", { class: `step is-${step.type}`, role: "group", "aria-label": `Step ${index + 1}` }, head, body, counted);
}

function buttons(listSlot, index) {
  const name = `step ${index + 1}`;
  const all = [
    ...moveButtons(listSlot, index, name, moveStep),
    iconButton("copy", `Duplicate ${name}`, () => duplicateStep(index)),
    iconButton("trash", `Delete ${name}`, () => deleteStep(index)),
  ];
  return element("div", { class: "item-buttons" }, all);
}

function outdatedBadge(spec, step) {
  return liveText(element("span", { class: "badge warn" }), () => {
    const tags = [];
    walk(spec, step, ({ widget }, holder, key) => widget === "text" && tags.push(...outdatedIn(holder[key])));
    return tags.includes(form.language) ? "Outdated" : "";
  });
}

/** What a folded card says of its step. */
function gist(spec, step) {
  if (!isEmpty(step.tool_name)) return `Calls ${inWords(step.tool_name)}`;
  if (!isEmpty(step.skill)) return `Runs ${flowNamed(step.skill)?.name ?? inWords(step.skill)}`;
  if (Array.isArray(step.assignments)) return `Sets ${inWords(step.assignments.map((each) => own(each, "key")))}`;
  if (spec.fields[0].key === "branches" && Array.isArray(step.branches)) {
    const conditionSpec = spec.fields[0].of.fields[0].of;
    const inBranch = (branch) => [own(branch, "conditions")].flat().map((each) => conditionInWords(conditionSpec, each)).join(" and ");
    return step.branches.map((branch) => `If ${inBranch(branch)}`).join(" · ");
  }
  const texts = spec.fields.filter((each) => (each.summary || each.widget === "text") && canShow({ widget: "text" }, step[each.key])).map(({ key }) => step[key]);
  const written = texts.find((text) => writtenIn(text) !== undefined);
  return written ? translations(written)[writtenIn(written)].slice(0, 200) : "";
}
