// The page of a specialist's settings.
import { complain } from "../dom.js";
import { leftovers, section } from "./fields.js";
import { form, mount, setText } from "./form.js";
import { clone, same } from "./json.js";
import { drawLanguages } from "./languages.js";
import { showProblems } from "./problems.js";
import { LoggedOut, send } from "./send.js";
import { jumpTo, problemSummary } from "./summary.js";
import "./widgets.js";

const status = document.getElementById("save-status");
let stored = clone(form.value);

/** Only what was changed is sent, so a colleague's change to another setting stays. */
function changes() {
  const changed = form.spec.fields.filter(({ key }) => !same(form.value[key], stored[key]));
  return Object.fromEntries(changed.map((spec) => [spec.key, form.value[spec.key] ?? spec.default]));
}

const isUnsaved = () => Object.keys(changes()).length > 0;

async function save() {
  const sent = clone(form.value);
  const { url, problems } = await send(JSON.stringify({ changes: changes() }));
  if (problems) {
    showProblems(problems);
    return jumpTo(problems[0].path);
  }
  stored = sent;
  history.replaceState(null, "", url);
  showProblems([]);
  if (!isUnsaved()) location.reload(); // unless more was typed meanwhile
}

mount(() => {
  drawLanguages();
  return [...leftovers(), ...form.spec.sections.map((each) => section(each))];
});
status.before(problemSummary());

form.addEventListener("changed", () => setText(status, isUnsaved() ? "Unsaved changes" : ""));
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
document.getElementById("save")?.addEventListener("click", () =>
  save().catch((failure) => {
    const advice = failure instanceof LoggedOut ? " Log in again in another tab, then save once more." : "";
    complain(`The settings are not saved. ${failure.message}${advice}`);
  }),
);
