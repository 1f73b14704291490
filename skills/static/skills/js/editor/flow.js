// Changes to a flow that touch more than one step.
import { form, root } from "./form.js";
import { identity } from "./identity.js";
import { clone, isObject, isString, own } from "./json.js";
import { blank, freeName, walk } from "./spec.js";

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

const unusedId = (name) => freeName(name, new Set(stepsOf().map((step) => own(step, "id"))));
const unusedKey = (name) => freeName(name, new Set(storedKeys().map(([key]) => key)));

/** At the end, and next after the last step if that leads nowhere yet. */
export function addStep(type, types) {
  const spec = types[type];
  const step = { type, ...blank(spec), id: unusedId(spec.label.toLowerCase().replaceAll(" ", "_")) };
  for (const field of spec.fields) if (field.new_key) step[field.key] = unusedKey(field.new_key);
  const last = stepsOf().at(-1);
  const canLeadOn = isObject(last) && isString(last.type) && own(types, last.type)?.fields.some(({ key }) => key === "next_step_id");
  if (canLeadOn) last.next_step_id ??= step.id;
  store([...stepsOf(), step]);
  return step;
}

export function duplicateStep(index) {
  const step = stepsOf()[index];
  const copy = { ...clone(step), id: unusedId(isString(step.id) ? step.id : "step") };
  if (isString(step.name) && step.name) copy.name = `${step.name} (copy)`;
  store(stepsOf().toSpliced(index + 1, 0, copy));
  return copy;
}

export function deleteStep(index) {
  const step = stepsOf()[index];
  const hasTwin = stepsOf().filter((other) => own(other, "id") === own(step, "id")).length > 1;
  if (!hasTwin) for (const [holder, key] of waysTo(step)) delete holder[key];
  store(stepsOf().toSpliced(index, 1));
}
