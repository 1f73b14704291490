// A form is sent only while its operator is logged in, so that what they typed is not lost.
import { complain, csrfToken } from "./dom.js";

const LOGIN = "/admin/login/";
const LOGGED_OUT = "You have been logged out. Log in again in another tab, then try once more.";
let checkedForm;

/** The login page sends on whoever is logged in already. */
async function isLoggedIn() {
  return (await fetch(LOGIN, { redirect: "manual" })).status !== 200;
}

// On the window, so that the handlers that may cancel a submission have had their say.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const token = form.querySelector("[name=csrfmiddlewaretoken]");
  if (event.defaultPrevented || !token) return;
  token.value = csrfToken() || token.value; // each login changes it
  if (form === checkedForm || form.matches("[data-needs-no-login]")) return;
  event.preventDefault();
  try {
    if (!(await isLoggedIn())) return complain(LOGGED_OUT);
  } catch {
    return complain("The server cannot be reached.");
  }
  checkedForm = form;
  form.requestSubmit(submitter);
  checkedForm = null;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname !== LOGIN) return;
  detail.shouldSwap = false;
  complain(LOGGED_OUT);
});

/** Whether this is the second round of a submission, which has been confirmed already. */
export const isResent = (form) => form === checkedForm;
