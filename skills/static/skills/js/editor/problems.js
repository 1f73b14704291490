// Shows each of the server's errors and warnings beside the nearest field on show.
import { element } from "../dom.js";
import { form } from "./form.js";
import { whenIdle } from "./typing.js";

export let problems = [];

const places = new WeakMap();
const counters = new WeakMap();
let ids = 0;

export const isUnder = (path, parent) => path === parent || path.startsWith(`${parent}.`);

export function problemsAt(slot, control) {
  const box = element("div", { class: "problems", id: `problems-${++ids}` });
  places.set(box, { slot, control });
  return box;
}

/** A badge for what is folded away. It counts the problems that `covers(problem, box)`. */
export function problemCount(covers) {
  const badge = element("span", { class: "badge problem-count", hidden: true });
  counters.set(badge, covers);
  return badge;
}

export function tally(some) {
  const errors = some.filter(({ level }) => level === "error").length;
  if (errors) return { tone: "bad", text: `${errors} to fix` };
  return { tone: "warn", text: some.length ? `${some.length} to check` : "" };
}

export function showProblems(latest) {
  problems = latest;
  whenIdle(paint);
}

function paint() {
  const boxes = [...form.node.querySelectorAll(".problems")];
  const byPath = new Map(boxes.map((box) => [places.get(box).slot.path, box]));
  const boxOf = new Map(problems.map((problem) => [problem, nearest(byPath, problem.path)]));
  const inBox = Map.groupBy(problems, (problem) => boxOf.get(problem));
  for (const box of boxes) fill(box, inBox.get(box) ?? []);
  for (const badge of form.node.querySelectorAll(".problem-count")) {
    const { tone, text } = tally(problems.filter((problem) => counters.get(badge)(problem, boxOf.get(problem))));
    if (badge.textContent === text) continue;
    Object.assign(badge, { className: `badge problem-count ${tone}`, textContent: text, hidden: !text });
  }
  form.dispatchEvent(new Event("problems"));
}

function nearest(byPath, path) {
  const keys = path.split(".");
  while (keys.length && !byPath.has(keys.join("."))) keys.pop();
  return byPath.get(keys.join("."));
}

function fill(box, some) {
  if (box.textContent === some.map(({ message }) => message).join("")) return;
  box.replaceChildren(...some.map(({ level, message }) => element("p", { class: level }, message)));
  places.get(box).control?.setAttribute("aria-invalid", some.some(({ level }) => level === "error"));
}

form.addEventListener("drawn", paint);
form.addEventListener("moved", () => (problems = [])); // until the next check, they would be beside the wrong fields
