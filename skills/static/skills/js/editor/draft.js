// Saves the draft as it is typed, one request at a time, and never over a colleague's change.
import { followStep, separateNewSteps } from "./flow.js";
import { announce, form, rearranged, tell } from "./form.js";
import { clone, parse, same } from "./json.js";
import { merge } from "./merge.js";
import { send } from "./send.js";

const PAUSE_MS = 500;
const LONGEST_UNSAVED_MS = 5000;
const RETRY_MS = [1000, 2000, 5000, 10_000];

/** `form` announces "saving" whenever this changes. */
export const saving = { state: "saved", report: form.report, failure: null, theirs: null };

let stored = JSON.stringify(form.value); // what the server holds at `saving.report.revision`
let unanswered = []; // sent, and perhaps stored, though no answer came
let flight, timer, firstEdit;
let failures = 0;

export const isUnsaved = () => Boolean(flight || saving.theirs) || needsSending();
const needsSending = () => unanswered.length > 0 || JSON.stringify(form.value) !== stored;

/** Resolves to the revision once everything typed is stored; rejects on a failure or a conflict. */
export async function saveNow() {
  clearTimeout(timer);
  firstEdit = null;
  while (flight || needsSending() || saving.theirs) {
    if (saving.theirs) throw new Error("Choose between your changes and your colleague's first.");
    await (flight ??= save().finally(() => (flight = null)));
  }
  enter("saved");
  return saving.report.revision;
}

export const saveQuietly = () => saveNow().catch(() => {}); // `saving` tells of the failure

/** Takes in a change that the author made outside the form. If this fails, the next save meets it. */
export async function catchUp() {
  const response = await fetch(`${location.pathname}draft/`, { redirect: "manual" });
  if (!response.ok) return;
  const latest = parse(await response.text());
  if (isUnsaved()) return;
  saving.theirs = latest;
  resolve();
  enter("saved");
}

async function save() {
  const text = JSON.stringify(form.value);
  if (!saving.failure) enter("saving");
  let answer;
  try {
    answer = await send(`{"revision":${saving.report.revision},"draft":${text}}`);
  } catch (failure) {
    if (!unanswered.includes(text)) unanswered.push(text);
    clearTimeout(timer);
    timer = setTimeout(saveQuietly, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
    enter("failed", failure);
    throw failure;
  }
  failures = 0;
  // A conflict brings the stored draft, which may be one of ours whose answer was lost.
  const ours = answer.draft ? unanswered.find((sent) => same(parse(sent), answer.draft)) : text;
  if (ours) accept(answer, ours);
  else meet(answer);
}

function accept(report, text) {
  [saving.report, stored, unanswered] = [report, text, []];
  enter("saving");
  dispatchSaved();
}

function meet(theirs) {
  saving.theirs = theirs;
  separateNewSteps(parse(stored), theirs.draft);
  if (collisions().length) {
    rearranged();
    return enter("conflict");
  }
  resolve();
  tell(`${theirs.author} also changed this skill. Both sets of changes are kept.`);
}

/** What both changed, each as `{keys, mine, theirs}`. */
export function collisions() {
  const found = [];
  merge(parse(stored), form.value, saving.theirs.draft, (collision) => found.push(collision));
  return found;
}

/** Ends the conflict. `settle` gives the value to keep for each collision. */
export function resolve(settle) {
  const { theirs } = saving;
  const mine = form.value;
  form.value = merge(parse(stored), mine, clone(theirs.draft), settle);
  followStep(document.activeElement, mine);
  saving.theirs = null;
  accept(theirs, JSON.stringify(theirs.draft));
  rearranged();
}

function enter(state, failure = null) {
  Object.assign(saving, { state, failure });
  announce("saving");
}

function dispatchSaved() {
  const { revision, graph } = saving.report;
  document.dispatchEvent(new CustomEvent("draft:saved", { detail: { revision, graph } }));
}

form.addEventListener("changed", () => {
  if (saving.theirs) return;
  if (saving.state === "saved") enter("saving");
  firstEdit ??= performance.now();
  clearTimeout(timer);
  timer = setTimeout(saveQuietly, Math.min(PAUSE_MS, firstEdit + LONGEST_UNSAVED_MS - performance.now()));
});

document.addEventListener("DOMContentLoaded", dispatchSaved);
