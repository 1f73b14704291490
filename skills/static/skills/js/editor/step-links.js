// A step's id, and the lists that pick a step.
import { element, icon } from "../dom.js";
import { dropDown, labelled, menu, menuItem, optionsOf, textBox } from "./controls.js";
import { indexOfStep, renameStep, stepAround, stepsOf, waysTo } from "./flow.js";
import { form, live, setText } from "./form.js";
import { isString, own } from "./json.js";
import { stepTitle } from "./spec.js";
import { addStepAt, reconsiderGuess, stepTypes } from "./step-edits.js";

export function step(spec, slot) {
  const select = dropDown(slot.path, [], "", (id) => {
    slot.write(id || undefined);
    const chooser = stepAround(slot).value;
    if (!/^steps\.\d+\.next_step_id$/.test(slot.path)) reconsiderGuess(chooser, id);
  });
  let shown;
  live(() => {
    const pairs = [["", spec.empty]];
    stepsOf().forEach((each, index) => isString(own(each, "id")) && pairs.push([each.id, `${index + 1}. ${stepTitle(each)}`]));
    if (slot.value != null && indexOfStep(slot.value) < 0) pairs.push([slot.value || " ", `${slot.value} (no such step)`]);
    if (shown !== (shown = JSON.stringify(pairs))) select.replaceChildren(...optionsOf(pairs));
    const value = slot.value === "" ? " " : (slot.value ?? "");
    if (select.value !== value) select.value = value;
  });
  return labelled(spec, slot, select, { beside: !form.readOnly && newStepMenu(spec, slot) });
}

function newStepMenu(spec, slot) {
  const summary = element("summary", { class: "insert", title: `Add a step under “${spec.label}”` }, "New step");
  const node = menu(summary, () => Object.entries(stepTypes()).map(([type, { label }]) => menuItem(() => addStepAt(slot, type), icon(type), label)));
  node.classList.add("new-step");
  return node;
}

/** An id that is empty or another step's is not taken on: what leads here would go astray. */
export function stepId(spec, slot) {
  const renamed = stepsOf()[slot.path.split(".")[1]];
  const note = element("p", { class: "error" });
  let ways; // as they were before typing began, so that a half-typed id gathers no others
  const onText = (text) => {
    const id = text.trim();
    const isTaken = id !== renamed.id && indexOfStep(id) >= 0;
    const refusal = isTaken ? "Another step has this ID" : !id && "A step needs an ID";
    setText(note, refusal ? `${refusal}, so it is still “${renamed.id}”.` : "");
    if (!refusal) renameStep(renamed, id, (ways ??= waysTo(renamed)));
  };
  const box = textBox(slot.path, slot.value, onText, { class: "code", spellcheck: "false", onblur: () => (ways = null) });
  return labelled(spec, slot, box, { below: note });
}
