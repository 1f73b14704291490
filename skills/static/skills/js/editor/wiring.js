// Keeps the order that customers get in line with the list, as steps are added, moved and deleted.
// Each function takes the form's description and the steps, changes their links, and returns the new list.
import { isString, own } from "./json.js";
import { inside, itemSpec, walk } from "./spec.js";

const ONWARD = ["next_step_id", "default_next_step_id"];

/** The key of the exit that is taken when nothing fails and no branch holds. A last step has none. */
export function onwardKey(spec, step) {
  return itemSpec(inside(spec, {}, "steps"), step)?.fields.find(({ key }) => ONWARD.includes(key))?.key;
}

export const stepWithId = (steps, id) => (isString(id) ? steps.find((step) => own(step, "id") === id) : undefined);
export const stepAfter = (spec, steps, step) => stepWithId(steps, own(step, onwardKey(spec, step)));

/** Every link, as `{from, to, holder, key}`. */
export function linksOf(spec, steps) {
  const links = [];
  for (const from of steps) {
    walk(spec, { steps: [from] }, ({ widget }, holder, key) => {
      const to = widget === "step" && stepWithId(steps, holder[key]);
      if (to) links.push({ from, to, holder, key });
    });
  }
  return links;
}

export function lead(holder, key, step) {
  if (isString(own(step, "id"))) holder[key] = step.id;
  else delete holder[key];
}

function reachedFrom(links, first, avoided) {
  const reached = new Set(first === avoided ? [] : [first]);
  for (const step of reached) for (const { from, to } of links) if (from === step && to !== avoided) reached.add(to);
  return reached;
}

/** The links by which customers first come to a step. One that sends them back to it is not among them. */
function entrances(spec, steps, step) {
  const links = linksOf(spec, steps);
  const [before, after] = [reachedFrom(links, steps[0], step), reachedFrom(links, step)];
  return links.filter(({ from, to }) => to === step && (before.has(from) || !after.has(from)));
}

/** Whether the flow comes to the step from its start without passing a branch. */
export function isOnMainWay(steps, step) {
  const passed = new Set([steps[0]]);
  for (const each of passed) passed.add(stepWithId(steps, own(each, "next_step_id")) ?? each);
  return passed.has(step);
}

/** Puts `step` on the way that `holder[key]` leads. */
export function insertAt(spec, steps, holder, key, step) {
  const onward = onwardKey(spec, step);
  if (onward) lead(step, onward, stepWithId(steps, holder[key]));
  lead(holder, key, step);
}

/** What led to the step leads to the one after it. */
function bypass(spec, steps, step) {
  const after = stepAfter(spec, steps, step);
  for (const { from, to, holder, key } of linksOf(spec, steps)) {
    if (to === step && from !== step) lead(holder, key, after === step || after === from ? undefined : after);
  }
}

export function without(spec, steps, index) {
  const [step, rest] = [steps[index], steps.toSpliced(index, 1)];
  if (stepWithId(rest, own(step, "id"))) return rest; // its twin takes its links
  const start = index === 0 && stepAfter(spec, rest, step);
  bypass(spec, steps, step);
  return start ? [start, ...rest.filter((each) => each !== start)] : rest;
}

/** Exchanges a step with its neighbour. Steps on different ways change places in the list alone. */
export function moved(spec, steps, index, by) {
  const at = Math.min(index, index + by);
  const [upper, lower] = steps.slice(at, at + 2);
  const [upperKey, lowerKey] = [upper, lower].map((step) => onwardKey(spec, step));
  const [intoUpper, intoLower] = [upper, lower].map((step) => entrances(spec, steps, step));
  const isLoose = (step, into) => step !== steps[0] && !into.length && !linksOf(spec, steps).some(({ from }) => from === step);
  const putLowerFirst = () => {
    for (const { holder, key } of intoUpper) lead(holder, key, lower);
    if (lowerKey) lead(lower, lowerKey, upper);
  };
  if (stepAfter(spec, steps, upper) === lower && intoLower.length === 1) {
    const after = stepAfter(spec, steps, lower);
    putLowerFirst();
    lead(upper, upperKey, after === upper ? lower : after);
  } else if (lowerKey && isLoose(lower, intoLower)) {
    putLowerFirst();
  } else if (by > 0 && upperKey && lowerKey && isLoose(upper, intoUpper)) {
    insertAt(spec, steps, lower, lowerKey, upper);
  } else if (at === 0 && lowerKey) {
    bypass(spec, steps, lower); // the flow now starts with it
    lead(lower, lowerKey, upper);
  }
  return steps.toSpliced(at, 2, lower, upper);
}
