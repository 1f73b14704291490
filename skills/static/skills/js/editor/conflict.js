// Shows both versions of whatever two people changed, and lets the operator choose.
import { element } from "../dom.js";
import { canShow } from "./fields.js";
import { form } from "./form.js";
import { identities } from "./identity.js";
import { inWords, isEmpty, isObject, isString, own } from "./json.js";
import { meaning } from "./meaning.js";
import { mergeTexts } from "./merge-texts.js";
import { BOTH_ITEMS } from "./merge.js";
import { inside, languageName, placeName, stepTitle } from "./spec.js";
import { collisions, keepMine, stored, takeIn } from "./stored.js";

const PROSE = new Set(["prose", "long_prose", "text"]);
const DOUBTS = Object.entries({
  combine: "One of you may have replaced this with something else, which the other's change would not fit.",
  isSuspect: "This is new, or it is what you removed, rewritten.",
});

const panel = document.getElementById("conflict");
const chosen = new Map(); // by collision; it outlasts typing, which draws the panel again
let open = null;

/** Resolves once the operator has chosen, and `theirs` is taken in. */
export function askAbout(theirs, heading) {
  return new Promise((resolve) => {
    open = { theirs, heading, resolve };
    draw();
  });
}

const nameOf = ({ trail }) => JSON.stringify(trail);

/** By label: the value to keep, and how it reads. */
function versionsOf(collision) {
  const { spec, base, mine, theirs, combine, isOrder } = collision;
  const version = (value) => ({ value, words: isOrder ? orderInWords(spec, value) : valueInWords(spec, value) });
  const versions = { Yours: version(mine), Theirs: version(theirs) };
  if (combine) {
    let isClean = true;
    const combined = combine(() => void (isClean = false));
    if (isClean) versions.Combined = version(combined);
    versions.Both = { value: BOTH_ITEMS, words: "Keep the two side by side" };
  } else if (isString(mine) && isString(theirs) && place(collision).isProse) {
    versions.Both = version(mergeTexts(isString(base) ? base : "", mine, theirs));
  }
  return versions;
}

function valueInWords(spec, value) {
  if (value === undefined) return "(removed)";
  if (spec?.names) return withLabels(spec, value);
  return isString(value) && !spec?.shorthand ? inWords(value) : withLabels(spec, meaning(spec, value, form.defaultLanguage) ?? value);
}

/** Its fields under the names that the form gives them. */
function withLabels(spec, value) {
  if (!spec || isEmpty(value)) return inWords(value);
  if (spec.widget === "day" && canShow(spec, value)) return value.map((period) => period.join(" to ")).join(", ");
  if (spec.names && !isObject(value)) return inWords([value].flat().map((each) => own(spec.names, isString(each) ? each : JSON.stringify(each)) ?? each));
  if (spec.of && Array.isArray(value)) return value.map((item) => withLabels(spec.of, item).replaceAll("\n", ", ")).join("; ");
  if (!isObject(value)) return inWords(value);
  if (spec.widget === "text") return Object.entries(value).map(([tag, words]) => `${inWords(words)} (${languageName(tag)})`).join(", ");
  const line = ([key, each]) => {
    const inner = inside(spec, value, key);
    return [inner ? inner.label : key, withLabels(inner, each)].filter(Boolean).join(": ");
  };
  return Object.entries(value).map(line).join("\n");
}

function orderInWords(spec, items) {
  const title = (item) => (spec.types ? stepTitle(item) : valueInWords(spec.of, item).replaceAll("\n", ", "));
  return items.map((item, index) => `${index + 1}. ${title(item)}`).join("\n");
}

/** The collision's place as the form shows it. An item that I removed is named by the place that it had. */
function place({ trail, isOrder, isSuspect }) {
  if (isSuspect) trail = trail.slice(0, -1);
  const { value, keys, specs } = locate(trail, form.value) ?? locate(trail, stored.value) ?? { keys: [], specs: [] };
  const name = placeName(form.spec, value, keys);
  return { name: isOrder ? `${name} › Order` : name, isProse: specs.slice(-2).some((spec) => PROSE.has(spec?.widget)) };
}

function locate(trail, value) {
  const [keys, specs] = [[], []];
  let [holder, spec] = [value, form.spec];
  for (const step of trail) {
    const key = Array.isArray(holder) ? identities(holder).indexOf(step) : step;
    if (key === -1 || (spec?.of && !Array.isArray(holder))) return undefined;
    [holder, spec] = [own(holder, key), spec && inside(spec, holder, key)];
    keys.push(String(key));
    specs.push(spec);
  }
  return { value, keys, specs };
}

function draw() {
  panel.hidden = !open;
  if (!open) return panel.replaceChildren();
  const advice = "Nothing is lost, and nothing more is saved until you choose what to keep. Changes that do not collide are all kept.";
  panel.replaceChildren(
    element("div", { role: "alert" }, element("h2", {}, open.heading), element("p", { class: "help" }, advice)),
    ...collisions(open.theirs).map(choice),
    element("div", {}, element("button", { class: "button primary" }, "Keep these and save")),
  );
}

function choice(collision) {
  const name = nameOf(collision);
  const option = ([side, { words }]) => {
    const radio = { type: "radio", name, required: true, checked: chosen.get(name) === side, onchange: () => chosen.set(name, side) };
    const about = element("span", { class: "grow" }, element("strong", {}, side), element("span", { class: "version", dir: "auto" }, words));
    return element("label", { class: "option-card" }, element("input", radio), about);
  };
  const doubt = DOUBTS.find(([trait]) => collision[trait]);
  const versions = element("div", { class: "versions" }, Object.entries(versionsOf(collision)).map(option));
  return element("fieldset", { class: "field" }, element("legend", {}, place(collision).name), doubt && element("p", { class: "help" }, doubt[1]), versions);
}

panel.addEventListener("submit", (event) => {
  event.preventDefault();
  const { theirs, resolve } = open;
  open = null;
  takeIn(theirs, (collision) => (versionsOf(collision)[chosen.get(nameOf(collision))] ?? { value: keepMine(collision) }).value);
  chosen.clear();
  draw();
  document.querySelector(".editor-bar .row .primary").focus();
  resolve();
});

form.addEventListener("changed", () => open && draw());
