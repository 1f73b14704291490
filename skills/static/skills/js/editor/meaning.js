// What a value means, apart from how it is spelt: a short form, or a default written out.
import { identified, identities } from "./identity.js";
import { isObject, isString, same } from "./json.js";
import { expanded, inside, walk } from "./spec.js";

/** The long form. A plain string is in `language`. */
export function inFull(spec, value, language) {
  if (!spec) return value;
  return spec.widget === "text" && isString(value) ? { [language]: value } : expanded(spec, value);
}

/** Equal for values that mean the same, and `undefined` for the default. */
export function meaning(spec, value, language) {
  if (!spec || value === undefined) return value;
  const [meant, usual] = [value, spec.default].map((each) => withoutDefaults(spec, inFull(spec, each, language), language));
  return same(meant, usual) ? undefined : meant;
}

function withoutDefaults(spec, value, language) {
  const inner = (key) => meaning(inside(spec, value, key), value[key], language);
  if (Array.isArray(value)) return value.map((_, index) => inner(index));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.keys(value).map((key) => [key, inner(key)]).filter(([, meant]) => meant !== undefined));
}

/** Writes `language` into every text of `value` that is a plain string. */
export function spellOut(spec, value, language) {
  walk(spec, value, (inner, holder, key) => {
    const full = inFull(inner, holder[key], language);
    if (full !== holder[key]) holder[key] = Array.isArray(holder) ? identified(full, identities(holder)[key]) : full;
  });
}
