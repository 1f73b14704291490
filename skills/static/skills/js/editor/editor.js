// The editor's page.
import { complain, element } from "../dom.js";
import { catchUp, isUnsaved, saveNow, saveQuietly, saving } from "./draft.js";
import { holdsSomething, leftovers, section } from "./fields.js";
import { form, live, mount, redraw, refresh } from "./form.js";
import { own, same } from "./json.js";
import { drawLanguages, triggerNote } from "./languages.js";
import { showSaving } from "./status.js";
import { showStep } from "./steps.js";
import { problemSummary } from "./summary.js";
import { whenIdle } from "./typing.js";
import { undoControls } from "./undo-controls.js";
import "./widgets.js";

const KEEP_UP_MS = 30_000;

const page = document.getElementById("editor");
const isUsed = ({ fields }) => form.spec.fields.some((spec) => fields.includes(spec.key) && holdsSomething(spec, own(form.value, spec.key)));
let kind = "guidance";

function sections() {
  const used = form.spec.sections.filter((each) => each.kind && isUsed(each));
  if (used.length === 1) kind = used[0].kind;
  const shown = form.spec.sections.filter((each) => !each.kind || each.kind === kind || used.includes(each));
  return shown.map((each) => section(each, each.fields.includes("trigger") && triggerNote(), each.kind !== "" && !used.length && !form.readOnly && kindSwitch(each)));
}

/** Offered while the skill has neither steps nor guidance. */
function kindSwitch(current) {
  const onclick = () => {
    kind = kind === "flow" ? "guidance" : "flow";
    redraw(form.spec.sections.find((each) => each.kind === kind).fields[0]);
  };
  const words = kind === "flow" ? "Write guidance instead" : "Build a flow of steps instead";
  const button = element("button", { type: "button", class: "button quiet small add", onclick }, words);
  live(() => (button.hidden = isUsed(current)));
  return button;
}

form.triggerLanguages = form.stored.triggerLanguages;
form.addEventListener("saving", () => {
  if (same(form.triggerLanguages, saving.report.triggerLanguages)) return;
  form.triggerLanguages = saving.report.triggerLanguages;
  whenIdle(refresh);
});

mount(() => {
  drawLanguages();
  return [...leftovers(), ...sections()];
});
document.getElementById("save-status").before(undoControls(), problemSummary());
showSaving();

const sideSwitch = document.getElementById("side-switch");
let formScroll = 0;

/** In a narrow window the side panel takes the form's place. */
function showSide(isShown) {
  if (isShown === page.classList.contains("side-shown")) return;
  if (isShown) formScroll = scrollY;
  page.classList.toggle("side-shown", isShown);
  sideSwitch.setAttribute("aria-expanded", isShown);
  scrollTo(0, isShown ? 0 : formScroll);
  dispatchEvent(new Event("resize")); // the panel measures its room
}
sideSwitch.addEventListener("click", () => showSide(!page.classList.contains("side-shown")));

form.addEventListener("jumping", () => showSide(false));
document.addEventListener("step-selected", ({ detail }) => {
  showSide(false);
  showStep(detail.id);
});

document.getElementById("publish")?.addEventListener("click", async ({ currentTarget: { dataset } }) => {
  try {
    await saveNow();
  } catch (failure) {
    return complain(`The draft must be saved before it is published. ${failure.message}`);
  }
  htmx.ajax("GET", dataset.url, "#dialog");
});

document.addEventListener("answer-learned", catchUp); // in the test chat

// The publish dialog has changed the draft.
document.addEventListener("draft-taught", async () => {
  const dialog = document.getElementById("dialog");
  await catchUp({ isOwn: true });
  if (!dialog.open) return;
  const typed = new FormData(dialog.querySelector("form"));
  await htmx.ajax("GET", document.getElementById("publish").dataset.url, "#dialog");
  for (const box of dialog.querySelectorAll("[name=use_guidance]")) box.checked = typed.has("use_guidance");
  dialog.querySelector("#dialog-title").focus();
});

// A note outlasts its dialog, however that is closed. A publish loads the page anew.
let publishNote = "";
document.getElementById("dialog").addEventListener("input", ({ target }) => target.name === "note" && (publishNote = target.value));
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "dialog") for (const note of target.querySelectorAll("[name=note]")) note.value = publishNote;
});

// A tab that is only looked at keeps up with the others.
const keepUp = () => document.hidden || catchUp();
setInterval(keepUp, KEEP_UP_MS);
for (const name of ["focus", "visibilitychange", "online"]) addEventListener(name, keepUp);

// What sticks below the bar, or scrolls to just under it, needs its height.
new ResizeObserver(([{ target }]) => {
  document.documentElement.style.setProperty("--editor-bar", `${target.offsetHeight}px`);
}).observe(page.querySelector(".editor-bar"));

// Leaving: a link waits for the save; any other way out starts it, and asks.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([target], [href^='#'])");
  if (!link || !isUnsaved() || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await saveQuietly();
  location.assign(link.href);
});
addEventListener("beforeunload", (event) => {
  if (!isUnsaved()) return;
  saveQuietly();
  event.preventDefault();
});
for (const name of ["visibilitychange", "online"]) addEventListener(name, () => isUnsaved() && saveQuietly());
