// Saves the draft as it is typed, one request at a time, and never over a colleague's change.
import { askAbout } from "./conflict.js";
import { announce, form } from "./form.js";
import { copy, itemIds } from "./identity.js";
import { parse, same } from "./json.js";
import { tell } from "./news.js";
import { send } from "./send.js";
import { collisions, followLanguage, stored, takeIn } from "./stored.js";
import { whenIdle } from "./typing.js";

const PAUSE_MS = 500;
const LONGEST_UNSAVED_MS = 5000;
const CATCH_UP_MS = 10_000;
const RETRY_MS = [1000, 2000, 5000, 10_000];

/** `form` announces "saving" whenever this changes. */
export const saving = { state: "saved", report: form.stored, failure: null, theirs: null };

let storedText = JSON.stringify(form.value); // what the server holds at `saving.report.revision`
let unanswered = []; // sent, and perhaps stored, though no answer came
let flight, timer, firstEdit;
let failures = 0;

export const isUnsaved = () => Boolean(flight || saving.theirs) || needsSending();
const needsSending = () => unanswered.length > 0 || JSON.stringify(form.value) !== storedText;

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

/** Takes in what has been stored from elsewhere. If this fails, or there are edits to save, the next save meets it. */
export async function catchUp({ isOwn = false } = {}) {
  if (isUnsaved()) return;
  const latest = await newerDraft().catch(() => null);
  await new Promise(whenIdle);
  if (!latest || isUnsaved() || latest.revision <= saving.report.revision) return;
  followLanguage(latest);
  takeIn(latest);
  accept(latest);
  enter("saved");
  if (!isOwn) tell("merge", `${latest.author} changed this skill. This page now shows those changes.`);
}

async function newerDraft() {
  const response = await fetch(`${form.draftUrl}?known=${saving.report.revision}`, { redirect: "manual", signal: AbortSignal.timeout(CATCH_UP_MS) });
  return response.status === 200 ? parse(await response.text()) : null;
}

async function save() {
  const draft = copy(form.value);
  if (!saving.failure) enter("saving");
  let answer;
  try {
    answer = await send(JSON.stringify({ revision: saving.report.revision, draft, item_ids: itemIds(draft) }));
  } catch (failure) {
    if (!unanswered.some((sent) => same(sent, draft))) unanswered.push(draft);
    clearTimeout(timer);
    timer = setTimeout(saveQuietly, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
    enter("failed", failure);
    throw failure;
  }
  failures = 0;
  // A conflict brings the stored draft, which may be one of ours whose answer was lost.
  const ours = answer.value ? unanswered.find((sent) => same(sent, answer.value)) : draft;
  if (!ours) return meet(answer);
  stored.value = ours;
  accept(answer);
  followLanguage(answer);
}

function accept(report) {
  [saving.report, storedText, unanswered] = [report, JSON.stringify(stored.value), []];
  enter("saving");
  dispatchSaved();
}

async function meet(theirs) {
  await new Promise(whenIdle);
  followLanguage(theirs);
  if (!collisions(theirs).length) {
    takeIn(theirs);
    tell("merge", `${theirs.author} also changed this skill. Both sets of changes are kept.`);
    return accept(theirs);
  }
  saving.theirs = theirs;
  enter("conflict");
  askAbout(theirs, `${theirs.author} changed this skill too`).then(() => {
    saving.theirs = null;
    accept(theirs);
    saveQuietly();
  });
}

function enter(state, failure = null) {
  Object.assign(saving, { state, failure });
  announce("saving");
}

function dispatchSaved() {
  const { revision, graph, data } = saving.report;
  document.dispatchEvent(new CustomEvent("draft:saved", { detail: { revision, graph, data } }));
}

form.addEventListener("changed", () => {
  if (saving.theirs) return;
  if (saving.state === "saved") enter("saving");
  firstEdit ??= performance.now();
  clearTimeout(timer);
  timer = setTimeout(saveQuietly, Math.min(PAUSE_MS, firstEdit + LONGEST_UNSAVED_MS - performance.now()));
});

document.addEventListener("DOMContentLoaded", dispatchSaved);
