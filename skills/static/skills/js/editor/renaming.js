// Renaming a key or an option's value, together with all that refers to it.
import { labelled, store, textBox } from "./controls.js";
import { stepsOf, storedKeys } from "./flow.js";
import { form } from "./form.js";
import { isEmpty, isObject, isString, own, same } from "./json.js";
import { expanded, walk } from "./spec.js";
import { scalar } from "./values.js";

const escaped = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
const ROOT = "(?:collected_data|collectedData)\\.";
const ROOTS = /^(collected_data|collectedData|context|classification|language|message|today|now|thread)$/; // a bare one is no key

/** Matches the key at the start of a path, or of a text's placeholders. Outside the steps, a key needs its root. */
function keyPattern(key, isText, isInSteps) {
  const [start, end] = isText ? ["\\{\\{", "(?:\\||\\}\\})"] : ["^", "$"];
  const root = isInSteps && !ROOTS.test(key) ? `(?:${ROOT})?` : ROOT;
  return new RegExp(`(?<=${start}\\s*${root})${escaped(key)}(?=\\.|\\s*${end})`);
}

/** Calls `visit(spec, holder, key, isInSteps)` for everything in the draft. */
function walkDraft(visit) {
  walk(form.spec, { steps: stepsOf() }, (...found) => visit(...found, true));
  walk(form.spec, { ...form.value, steps: [] }, (...found) => visit(...found, false));
}

/** A function for each text or path that reads the key. It puts another key in its place. */
function readersOf(key) {
  const readers = [];
  walkDraft(({ widget }, holder, name, isInSteps) => {
    const value = holder[name];
    const isOne = (widget === "path" || widget === "text") && isString(value);
    const isSeveral = ["text", "paths", "arguments", "operands"].includes(widget) && (isObject(value) || Array.isArray(value));
    if (!isOne && !isSeveral) return;
    const pattern = keyPattern(key, widget === "text", isInSteps);
    for (const [owner, at] of isOne ? [[holder, name]] : Object.keys(value).map((each) => [value, each])) {
      const pieces = isString(owner[at]) ? owner[at].split(pattern) : [];
      if (pieces.length > 1) readers.push(rewriter(owner, at, (next) => pieces.join(next)));
    }
  });
  return readers;
}

/** In one text of a step, whatever else reads the key. */
export function renameWithin(step, field, key, next) {
  const renamed = (words) => (isString(words) ? words.split(keyPattern(key, true, true)).join(next) : words);
  const text = step[field];
  if (text) step[field] = isObject(text) ? Object.fromEntries(Object.entries(text).map(([tag, words]) => [tag, renamed(words)])) : renamed(text);
}

/** It leaves alone what has been edited in the meantime. */
function rewriter(holder, key, rewritten) {
  let last = holder[key];
  return (next) => holder[key] === last && (last = holder[key] = rewritten(next));
}

/** The box for a key. What reads it is found once, as typing begins, so that a half-typed name gathers no others. */
export function keyBox(spec, slot) {
  let readers;
  const onText = (text) => {
    const key = text.replace(/[\s.]/g, "_");
    if (key !== text) {
      const caret = box.selectionStart;
      box.value = key;
      box.setSelectionRange(caret, caret);
    }
    const isShared = storedKeys().filter(([each]) => each === slot.value).length > 1; // then its readers still have a source
    readers ??= slot.value && !isShared ? readersOf(slot.value) : [];
    if (key) for (const rewrite of readers) rewrite(key);
    store(spec, slot, key);
  };
  const box = textBox(slot.path, slot.value, onText, { placeholder: spec.empty, spellcheck: "false", onblur: () => box.value && (readers = null) });
  return labelled(spec, slot, box);
}

/** The keys that hold a question's answer: its own, and those that it is copied to. */
function keysHolding(key) {
  const keys = new Set([key]);
  const copies = stepsOf().flatMap((step) => own(step, "assignments") ?? []).filter((each) => (own(each, "operation") ?? "copy") === "copy");
  for (const held of keys) for (const copy of copies) if (same(own(copy, "of"), [held])) keys.add(copy.key);
  return keys;
}

const isSameValue = (one, other) => (isString(one) && isString(other) ? one.toLowerCase() === other.toLowerCase() : same(one, other));

function comparisonsWith(value, key) {
  const options = stepsOf().filter((step) => own(step, "input_key") === key).flatMap((step) => own(step.input_validation, "options") ?? []);
  const twins = options.filter((option) => isSameValue(own(expanded({ shorthand: true }, option), "value"), value));
  if (isEmpty(value) || twins.length > 1) return [];
  const [keys, comparisons] = [keysHolding(key), []];
  walkDraft(({ widget }, holder, name, isInSteps) => {
    const path = widget === "condition" && own(holder[name], "field");
    const read = isString(path) && path.trim().replace(new RegExp(`^${ROOT}`), "");
    if (!keys.has(read) || (!isInSteps && read === path.trim())) return;
    const compared = holder[name].value;
    const places = Array.isArray(compared) ? compared.map((_, index) => [compared, index]) : [[holder[name], "value"]];
    for (const [owner, at] of places) if (isSameValue(owner[at], value)) comparisons.push(rewriter(owner, at, (next) => next));
  });
  return comparisons;
}

export function optionValue(spec, slot) {
  let comparisons;
  const following = (value) => {
    comparisons ??= comparisonsWith(slot.value, own(stepsOf()[slot.path.split(".")[1]], "input_key"));
    if (!isEmpty(value)) for (const rewrite of comparisons) rewrite(value);
    return value;
  };
  const node = scalar(spec, slot.through((value) => value, following));
  node.addEventListener("focusout", () => !isEmpty(slot.value) && (comparisons = null));
  return node;
}
