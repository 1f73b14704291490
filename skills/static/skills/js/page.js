// What every page does: menus, confirmations, dialogs, and HTMX's failures.
import { complain, csrfToken } from "./dom.js";
import { isResent } from "./login.js";
import "./tables.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `time_zone=${zone}; path=/admin/; max-age=31536000; samesite=lax`;

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) if (menu !== except) menu.open = false;
}

document.addEventListener("click", ({ target }) => {
  closeMenus(target.closest(".menu-items :is(a, button)") ? null : target.closest(".menu"));
  if (target.closest("[data-close]")) target.closest("dialog").close();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  document.querySelector(".menu[open] > summary")?.focus();
  closeMenus();
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !isResent(event.target) && !confirm(question)) event.preventDefault();
});

document.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["X-CSRFToken"] = csrfToken();
});

// A fragment that is loaded into a dialog opens it.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.matches("dialog:not([open])")) target.showModal();
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("application/json");
  complain(isOurs ? JSON.parse(xhr.responseText).detail : `That did not work (error ${xhr.status}).`);
});

document.addEventListener("htmx:sendError", () => complain("The server cannot be reached."));
