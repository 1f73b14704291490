// The list of all problems, each of which leads to its field.
import { element, icon } from "../dom.js";
import { menu, menuItem } from "./controls.js";
import { cardKey, stepsOf } from "./flow.js";
import { announce, focus, form, redraw, setText } from "./form.js";
import { problems, tally } from "./problems.js";
import { placeName } from "./spec.js";

export function problemSummary() {
  const badge = element("span");
  const node = menu(element("summary", { class: "button quiet small" }, badge, icon("down")), () => problems.map(item));
  node.classList.add("problem-summary");
  node.hidden = true;
  form.addEventListener("problems", () => {
    const { tone, text } = tally(problems);
    node.hidden = !text;
    badge.className = `badge ${tone}`;
    setText(badge, text);
  });
  return node;
}

function item({ level, path, message }) {
  const place = placeName(form.spec, form.value, path.split("."));
  return menuItem(() => jumpTo(path), element("bdi", { class: "small muted" }, place), element("span", { class: level }, message));
}

export function jumpTo(path) {
  const keys = path.split(".");
  if (keys[0] === "steps") form.opened.add(cardKey(stepsOf()[keys[1]]));
  announce("jumping");
  redraw();
  while (keys.length && !focus(keys.join("."))) keys.pop();
  document.activeElement.scrollIntoView({ block: "center" });
}
