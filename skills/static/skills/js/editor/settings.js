// The page of a specialist's settings.
import { complain, dropGoodNews } from "../dom.js";
import { askAbout } from "./conflict.js";
import { leftovers, section } from "./fields.js";
import { form, mount, setText } from "./form.js";
import { copy } from "./identity.js";
import { same } from "./json.js";
import { drawLanguages } from "./languages.js";
import { showProblems } from "./problems.js";
import { readyRules } from "./ready-rules.js";
import { LoggedOut, send } from "./send.js";
import { collisions, stored, takeIn } from "./stored.js";
import { jumpTo, problemSummary } from "./summary.js";
import { whenIdle } from "./typing.js";
import { undoControls } from "./undo-controls.js";
import "./widgets.js";

const status = document.getElementById("save-status");
let { revision } = form.stored;
let flight;

/** Only what was changed is sent, so that the other settings go on following the defaults. */
function changes() {
  const changed = form.spec.fields.filter(({ key }) => !same(form.value[key], stored.value[key]));
  return Object.fromEntries(changed.map((spec) => [spec.key, form.value[spec.key] ?? spec.default]));
}

const isUnsaved = () => Object.keys(changes()).length > 0;

async function save() {
  dropGoodNews();
  const sent = copy(form.value);
  const { theirs, problems, ...saved } = await send(JSON.stringify({ revision, changes: changes() }));
  if (theirs) {
    await new Promise(whenIdle);
    if (collisions(theirs).length) await askAbout(theirs, "A colleague changed these settings too");
    else takeIn(theirs);
    revision = theirs.revision;
    return save();
  }
  if (problems) {
    showProblems(problems);
    return jumpTo(problems[0].path);
  }
  [stored.value, revision] = [sent, saved.revision];
  history.replaceState(null, "", saved.url);
  showProblems([]);
  if (!isUnsaved()) location.reload(); // unless more was typed meanwhile
}

function showFailure(failure) {
  const advice = failure instanceof LoggedOut ? " Log in again in another tab, then save once more." : "";
  complain(`The settings are not saved. ${failure.message}${advice}`);
}

mount(() => {
  drawLanguages();
  return [...leftovers(), ...form.spec.sections.map((each) => section(each, each.fields.includes("escalation_rules") && readyRules()))];
});
status.before(undoControls(), problemSummary());

form.addEventListener("changed", () => setText(status, isUnsaved() ? "Unsaved changes" : ""));
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
document.getElementById("save")?.addEventListener("click", () => {
  flight ??= save().catch(showFailure).finally(() => (flight = null));
});
