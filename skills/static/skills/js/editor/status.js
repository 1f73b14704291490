// What the page says of the draft: whether it is saved, its name, its badges and its problems.
import { element, icon } from "../dom.js";
import { saveQuietly, saving } from "./draft.js";
import { form, setText } from "./form.js";
import { showProblems } from "./problems.js";
import { LoggedOut } from "./send.js";

const WORDS = { saved: "Saved", saving: "Saving…", failed: "Not saved", conflict: "Not saved" };
const [status, failure] = ["save-status", "save-failure"].map((id) => document.getElementById(id));
let shown = saving.report;

function showStatus() {
  const words = form.readOnly ? "Read only" : WORDS[saving.state];
  if (status.textContent === words) return;
  status.className = `save-status ${saving.state}`;
  status.replaceChildren(saving.state === "saved" && !form.readOnly ? icon("check") : "", words);
}

function showFailure() {
  const words = saving.failure ? `Your latest changes are not saved. ${saving.failure.message} Keep this page open: it tries again by itself.` : "";
  failure.hidden = !words;
  setText(failure.querySelector("span"), words);
  failure.querySelector("a").hidden = !(saving.failure instanceof LoggedOut);
}

function showHeading({ name, badges }) {
  setText(document.getElementById("skill-name"), name);
  document.title = `${name} · Skill Engine`;
  const target = document.getElementById("skill-state");
  if (badges !== shown.badges) htmx.swap(target, badges, { swapStyle: "innerHTML" }, { eventInfo: { target } });
}

export function showSaving() {
  showStatus();
  showFailure();
  if (saving.report !== shown) showHeading(saving.report);
  shown = saving.report;
  // Only a check of what is on the screen says where its problems are.
  if (saving.state === "saved") showProblems(saving.report.problems);
}

failure.append(element("button", { class: "button small", onclick: saveQuietly }, "Try now"));
form.addEventListener("saving", showSaving);
