// Adding and removing the rows of a form.
document.addEventListener("click", ({ target }) => {
  const rows = target.closest("[data-rows]");
  if (target.closest("[data-add-row]")) {
    const template = rows.querySelector("template");
    template.before(template.content.cloneNode(true));
    template.previousElementSibling.querySelector("input").focus();
  } else if (target.closest("[data-remove-row]")) {
    target.closest("[data-row]").remove();
    rows.querySelector("[data-add-row]").focus();
  }
});
