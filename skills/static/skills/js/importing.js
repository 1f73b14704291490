// The import form: previews the chosen files, and shows how far a request has got.
import { complain } from "./dom.js";

const form = document.querySelector("#import");
const [input, zone, chosen, preview, working, doing, bar] = [
  "[type=file]", ".drop-zone", "#chosen", "#preview", "#working", "#doing", "progress",
].map((selector) => form.querySelector(selector));
const invitation = chosen.textContent;
let files = []; // kept here, so that choosing a corrected file of the same name is a change
let afterUpload = "";
let focusId = "";

function obstacle(files) {
  const { mostBytes, mostFiles } = input.dataset;
  if (files.length > mostFiles) return `Choose at most ${mostFiles} files, or zip them first.`;
  const bytes = files.reduce((sum, file) => sum + file.size, 0);
  return bytes > mostBytes ? `An import may be at most ${mostBytes / 2 ** 20} MB.` : "";
}

function setBusy(isBusy) {
  working.hidden = !isBusy;
  preview.inert = zone.inert = isBusy;
}

form.addEventListener("change", ({ target }) => {
  if (target === input) {
    const problem = obstacle([...input.files]);
    files = problem ? [] : [...input.files];
    input.value = "";
    preview.replaceChildren();
    chosen.textContent = files.length > 3 ? `${files.length} files` : files.map((file) => file.name).join(", ") || invitation;
    if (problem) complain(problem);
  }
  if (files.length) htmx.trigger(form, "preview");
});

// A small import can end between two clicks, and the second would replace its result.
form.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});

form.addEventListener("htmx:configRequest", ({ detail: { formData, triggeringEvent } }) => {
  formData.delete("file");
  for (const file of files) formData.append("file", file);
  // HTMX remembers the last button that was pressed; only a submit may confirm.
  if (triggeringEvent.type !== "submit") formData.delete("fingerprint");
  afterUpload = form.dataset.afterUpload ?? (formData.has("fingerprint")
    ? "Importing. With many examples this can take a minute…"
    : "Checking what would change…");
});

form.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  focusId = document.activeElement.id;
  setBusy(true);
  doing.textContent = "Uploading…";
  bar.value = 0;
  working.scrollIntoView({ block: "nearest" });
  xhr.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = loaded / total));
  xhr.upload.addEventListener("load", () => {
    doing.textContent = afterUpload;
    bar.removeAttribute("value");
  });
});

form.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (xhr.getResponseHeader("HX-Redirect")) return;
  setBusy(false);
  const control = focusId && preview.querySelector(`#${focusId}`);
  (control || preview.querySelector("h3") || input).focus();
});

form.addEventListener("htmx:sendError", (event) => {
  event.stopPropagation();
  complain("The files could not be sent. If one has changed since you chose it, choose it again.");
});

for (const type of ["dragenter", "dragleave", "drop"]) {
  input.addEventListener(type, () => zone.classList.toggle("is-over", type === "dragenter"));
}
