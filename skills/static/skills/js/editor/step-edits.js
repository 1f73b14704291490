// Adding, duplicating, moving and deleting steps. Each says what it did to the links, if the list does not show it.
import { element } from "../dom.js";
import { cardKey, stepsOf, storedKeys } from "./flow.js";
import { form, rearranged, redraw, root } from "./form.js";
import { identity } from "./identity.js";
import { clone, isEmpty, isString, own } from "./json.js";
import { tell } from "./news.js";
import { renameWithin } from "./renaming.js";
import { blank, freeName, inside, stepTitle, walk } from "./spec.js";
import { undoable } from "./undo.js";
import { insertAt, isOnMainWay, lead, linksOf, moved, onwardKey, stepAfter, stepWithId, without } from "./wiring.js";

// They are folded away, and describe one question's answer alone.
const OF_ONE_ANSWER = new Set(["regex", "extract", "error_message", "help", "cues", "prefill_from"]);

const guessed = new Map(); // by the step that a guessed link leads to: where it is from, and where that led before

export const stepTypes = () => inside(form.spec, form.value, "steps").types;
const store = (steps) => root.at("steps").write(steps);
const named = (step) => `“${stepTitle(step)}”`;
const unusedId = (name) => freeName(name, new Set(stepsOf().map((step) => own(step, "id"))));
const unusedKey = (name) => freeName(name, new Set(storedKeys().map(([key]) => key)));

function newStep(type) {
  const spec = stepTypes()[type];
  const step = { type, ...blank(spec), id: unusedId(spec.label.toLowerCase().replaceAll(" ", "_")) };
  for (const field of spec.fields) if (field.new_key) step[field.key] = unusedKey(field.new_key);
  return step;
}

function place(step, index) {
  store(stepsOf().toSpliced(index, 0, step));
  form.opened.add(cardKey(step));
  rearranged();
  const card = form.node.querySelector(".steps").children[index];
  card.querySelector(".step-body :is(input, textarea, select)")?.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

function guessLink(from, step) {
  guessed.set(identity(step), { from: identity(from), before: from.next_step_id });
  insertAt(form.spec, stepsOf(), from, "next_step_id", step);
}

const leadsStraightOn = (step) => onwardKey(form.spec, step) === "next_step_id";

/** At the end. It follows the last step only where that cannot be the end of one branch among several. */
export function addStep(type) {
  const [step, last] = [newStep(type), stepsOf().at(-1)];
  if (leadsStraightOn(last) && last.next_step_id == null && isOnMainWay(stepsOf(), last)) guessLink(last, step);
  place(step, stepsOf().length);
}

/** On the way that an exit leads, such as "steps.2.branches.0.next_step_id". */
export function addStepAt(exit, type) {
  const keys = exit.path.split(".");
  const [step, holder] = [newStep(type), keys.slice(0, -1).reduce(own, form.value)];
  const [index, after] = [Number(keys[1]), stepsOf().indexOf(stepWithId(stepsOf(), exit.value))];
  insertAt(form.spec, stepsOf(), holder, keys.at(-1), step);
  const isNext = holder === stepsOf()[index] && keys.at(-1) === "next_step_id";
  place(step, isNext ? index + 1 : after > index ? after : stepsOf().length);
}

/** A step that is chosen for a branch or a failure was probably not meant to follow the message above it too. */
export function reconsiderGuess(chooser, id) {
  const step = stepWithId(stepsOf(), id);
  const guess = step && guessed.get(identity(step));
  const from = guess && stepsOf().slice(stepsOf().indexOf(chooser) + 1).find((each) => identity(each) === guess.from);
  if (from?.type !== "message" || from.next_step_id !== id) return;
  guessed.delete(identity(step));
  const unlink = () => {
    const current = stepsOf().find((each) => identity(each) === guess.from);
    if (current) lead(current, "next_step_id", stepWithId(stepsOf(), guess.before));
    store(stepsOf());
  };
  if (step.type !== "end") return undoable(`${named(from)} no longer leads to ${named(step)}.`, unlink);
  // Several ways often share one end.
  const onclick = () => {
    toast.remove();
    unlink();
    redraw();
  };
  const toast = tell("links", `${named(from)} also leads to ${named(step)}.`, element("button", { class: "button small", onclick }, "Remove that link"));
}

export function duplicateStep(index) {
  const step = stepsOf()[index];
  const copy = { ...clone(step), id: unusedId(isString(step.id) ? step.id : "step") };
  if (isString(step.name) && step.name) copy.name = `${step.name} (copy)`;
  const [keys, left] = [new Map(), []];
  walk(form.spec, { steps: [copy] }, (spec, holder, key) => {
    const value = holder[key];
    if (spec.widget === "step" && value === step.id) holder[key] = copy.id;
    // A set step's keys are in plain view, and two branches often set the same one.
    if (spec.stores && holder === copy && isString(value) && value) {
      keys.set(value, (holder[key] = unusedKey(value)));
    }
    if (OF_ONE_ANSWER.has(key)) {
      if (!isEmpty(value) && value !== false) left.push(spec.label);
      delete holder[key];
    }
  });
  for (const [key, next] of keys) renameWithin(copy, "tool_result_message", key, next);
  if (leadsStraightOn(step) && (step.next_step_id != null || isOnMainWay(stepsOf(), step))) guessLink(step, copy);
  place(copy, index + 1);
  if (left.length) tell("links", `Not copied, since the new question has its own answer: ${left.join("; ")}.`);
}

export function moveStep(index, by) {
  const links = () => JSON.stringify(linksOf(form.spec, before).map(({ from, to }) => [from.id, to.id]));
  const before = stepsOf();
  const [old, pair] = [links(), [before[index], before[index + by]].map(named).join(" and ")];
  store(moved(form.spec, before, index, by));
  const isListOnly = links() === old && stepsOf()[0] === before[0];
  if (isListOnly) tell("links", `Only the list has changed, since customers do not all go through both ${pair}.`);
}

export function deleteStep(index) {
  const step = stepsOf()[index];
  const after = stepAfter(form.spec, stepsOf(), step);
  const done = `${named(step)} is deleted${after && after !== step ? `. What led to it now leads to ${named(after)}` : ", with the links to it"}.`;
  undoable(done, () => store(without(form.spec, stepsOf(), index)), `steps.${index}`, `steps.${index - 1}`, "steps");
}
