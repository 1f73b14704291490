// The article's form: warns before typed text is left behind, and shows why a save was refused.
const form = document.getElementById("article");
let isUnsaved = false;

form.addEventListener("input", () => (isUnsaved = true));

// Saving and deleting both end in a redirect.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
  if (xhr.getResponseHeader("HX-Redirect")) isUnsaved = false;
});

form.addEventListener("htmx:afterSettle", () => form.querySelector("[role=alert]")?.focus());

window.addEventListener("beforeunload", (event) => {
  if (isUnsaved) event.preventDefault();
});
