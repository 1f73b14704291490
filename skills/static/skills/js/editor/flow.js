// Finding a flow's steps, and what they refer to.
import { form, root } from "./form.js";
import { identity } from "./identity.js";
import { isString, own } from "./json.js";
import { walk } from "./spec.js";

export const stepsOf = () => (Array.isArray(form.value.steps) ? form.value.steps : []);
export const indexOfStep = (id) => stepsOf().findIndex((step) => own(step, "id") === id);
/** The slot of the step that holds this one. */
export const stepAround = (slot) => root.at("steps").at(slot.path.split(".")[1]);
/** Under which `form.opened` knows the step's card. */
export const cardKey = (step) => `step ${identity(step)}`;
const store = (steps) => root.at("steps").write(steps);

/** Every place that leads to the step, as `[holder, key]`. */
export function waysTo(step) {
  const ways = [];
  if (!isString(own(step, "id")) || stepsOf()[indexOfStep(step.id)] !== step) return ways;
  walk(form.spec, form.value, (spec, holder, key) => {
    if (spec.widget === "step" && holder[key] === step.id) ways.push([holder, key]);
  });
  return ways;
}

export function renameStep(step, id, ways) {
  for (const [holder, key] of ways) holder[key] = id;
  step.id = id;
  store(stepsOf());
}

export const flowNamed = (slug) => form.flows?.find((flow) => flow.slug === slug);

/** Every key under which a step stores data, as `[key, what it holds, the step or assignment]`. */
export function storedKeys() {
  const keys = [];
  walk(form.spec, form.value, ({ stores }, holder, key) => stores && keys.push([holder[key], stores, holder]));
  return keys;
}
