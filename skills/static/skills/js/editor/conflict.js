// Shows both versions of whatever two people changed, and lets the operator choose.
import { element } from "../dom.js";
import { collisions, resolve, saveQuietly, saving } from "./draft.js";
import { form } from "./form.js";
import { inWords, isString } from "./json.js";
import { placeName } from "./spec.js";

const panel = document.getElementById("conflict");
const chosen = new Map(); // by path; it outlasts typing, which draws the panel again

const versionsOf = ({ mine, theirs }) => ({
  Yours: mine,
  Theirs: theirs,
  ...(isString(mine) && isString(theirs) && { Both: `${mine} ${theirs}` }),
});

function draw() {
  panel.hidden = !saving.theirs;
  if (!saving.theirs) return panel.replaceChildren();
  const advice = "Nothing is lost, and nothing more is saved until you choose what to keep. Changes that do not collide are all kept.";
  panel.replaceChildren(
    element("div", { role: "alert" }, element("h2", {}, `${saving.theirs.author} changed this skill too`), element("p", { class: "help" }, advice)),
    ...collisions().map(choice),
    element("div", {}, element("button", { class: "button primary" }, "Keep these and save")),
  );
}

function choice(collision) {
  const name = collision.keys.join(".");
  const option = ([side, value]) => {
    const radio = { type: "radio", name, required: true, checked: chosen.get(name) === side, onchange: () => chosen.set(name, side) };
    const words = side === "Both" ? "Yours, then theirs" : value === undefined ? "(removed)" : inWords(value);
    const about = element("span", { class: "grow" }, element("strong", {}, side), element("span", { class: "version", dir: "auto" }, words));
    return element("label", { class: side === "Both" ? "option-card both" : "option-card" }, element("input", radio), about);
  };
  const removedStep = collision.keys.at(-1).startsWith("#") && `Step ${collision.keys.at(-1).slice(1)}`;
  const legend = element("legend", {}, removedStep || placeName(form.spec, form.value, collision.keys));
  return element("fieldset", { class: "field" }, legend, element("div", { class: "versions" }, Object.entries(versionsOf(collision)).map(option)));
}

panel.addEventListener("submit", (event) => {
  event.preventDefault();
  resolve((collision) => versionsOf(collision)[chosen.get(collision.keys.join("."))]);
  chosen.clear();
  document.getElementById("publish").focus();
  saveQuietly();
});

let shown = null;
form.addEventListener("saving", () => shown !== (shown = saving.theirs) && draw());
form.addEventListener("changed", () => saving.theirs && draw());
