// Reading a value by the server's description of the form.
import { isObject, isString, own } from "./json.js";

/** A plain string stands for an option with that value and label. */
export const expanded = (spec, value) => (spec.shorthand && isString(value) ? { value, label: value } : value);

/** The description of what `value`, which `spec` describes, holds under `key`. */
export function inside(spec, value, key) {
  if (spec.types) return isString(own(value?.[key], "type")) ? own(spec.types, value[key].type) : undefined;
  const field = spec.fields?.find((each) => each.key === key);
  return spec.of ?? (field && variantIn(value, field));
}

/** A field may have another label and widget for some `type` of the object that holds it. */
export function variantIn(holder, spec) {
  const variant = isString(own(holder, "type")) && own(spec.variants, holder.type);
  return variant ? { ...spec, ...variant } : spec;
}

export const itemSpec = (listSpec, item) => listSpec && inside(listSpec, [item], 0);

/** Calls `visit(spec, holder, key)` for everything described in `value`. */
export function walk(spec, value, visit) {
  if (!(spec.fields ? isObject(value) : (spec.of ?? spec.types) && Array.isArray(value))) return;
  for (const key of Object.keys(value)) {
    const inner = inside(spec, value, key);
    if (!inner) continue;
    visit(inner, value, key);
    walk(inner, expanded(inner, value[key]), visit);
  }
}

/** The least that has the right shape, so that the server's check gets past the shape. */
export function blank(spec) {
  if (spec.fields) {
    const needed = spec.fields.filter((field) => (field.required && field.widget !== "flow") || field.widget === "value"); // no slug is empty
    return Object.fromEntries(needed.map((field) => [field.key, blank(field)]));
  }
  if (spec.of) return [blank(spec.of)];
  if (spec.widget === "operands") return [""];
  return spec.widget === "text" ? {} : (spec.choices?.[0] ?? "");
}

/** `name`, or with another number at its end if it is taken. */
export function freeName(name, taken) {
  const start = name.replace(/_\d+$/, "").slice(0, 58);
  for (let number = 2; taken.has(name); number++) name = `${start}_${number}`;
  return name;
}

export const stepTitle = (step) => [own(step, "name"), own(step, "id")].find((each) => isString(each) && each.trim()) ?? "Unnamed step";
export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

/** A path in words, such as "ask_day › Question". */
export function placeName(spec, value, keys) {
  const words = [];
  for (const key of keys) {
    const inner = inside(spec, value, key);
    if (spec.types) words.push(stepTitle(own(value, key)));
    else if (spec.of) words.push(`${capitalised(spec.item)} ${Number(key) + 1}`);
    else if (spec.widget === "text") words.push(languageName(key));
    else if (inner?.label) words.push(inner.label);
    else if (spec.sections && (!inner || keys.length === 1)) words.push(spec.sections.find((each) => each.fields.includes(key))?.title ?? key);
    if (!inner) break;
    [spec, value] = [inner, own(value, key)];
  }
  return words.join(" › ");
}

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export function languageName(tag) {
  try {
    return LANGUAGES.of(tag);
  } catch {
    return tag || "No language";
  }
}
