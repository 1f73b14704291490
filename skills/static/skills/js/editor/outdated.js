// Which translations were written for other words than their text now has.
// They are known by their words, so a flag follows its text through moves, merges and undo.
import { form } from "./form.js";
import { isObject, isString, own } from "./json.js";
import { walk } from "./spec.js";

const STORAGE_KEY = `translated from ${form.saveUrl}`;

const sources = new Map(); // by translation: the originals that it is right for

// Renaming a key rewrites every language alike.
const plain = (words) => (isString(words) ? words.replace(/\{\{.*?\}\}/g, "{}").replace(/\s+/g, " ").trim() : "");

/** Each translation of a text, as `[its name, its original]`. */
function pairsOf(text, tags = Object.keys(text)) {
  const original = plain(own(text, form.defaultLanguage));
  const written = tags.filter((tag) => original && tag !== form.defaultLanguage && plain(own(text, tag)));
  return written.map((tag) => [`${form.defaultLanguage} ${tag} ${plain(text[tag])}`, original]);
}

function pairsIn(value) {
  const pairs = [];
  walk(form.spec, value, ({ widget }, holder, key) => widget === "text" && isObject(holder[key]) && pairs.push(...pairsOf(holder[key])));
  return pairs;
}

const accept = ([name, original]) => sources.set(name, new Set(sources.get(name)).add(original));
const acceptNew = () => pairsIn(form.value).filter(([name]) => !sources.has(name)).forEach(accept);

export const isOutdated = (text, tag) => pairsOf(text, [tag]).some(([name, original]) => sources.get(name)?.has(original) === false);
export const confirmTranslation = (text, tag) => pairsOf(text, [tag]).forEach(accept);

// The live version tells every colleague. This browser also remembers what was never published.
pairsIn(form.liveDefinition).forEach(accept);
JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]").forEach(accept);
form.addEventListener("drawn", acceptNew);
addEventListener("pagehide", () => {
  const known = pairsIn(form.value).flatMap(([name]) => [...(sources.get(name) ?? [])].map((original) => [name, original]));
  if (known.length) localStorage.setItem(STORAGE_KEY, JSON.stringify(known));
  else localStorage.removeItem(STORAGE_KEY);
});
