// The editor's side panel: its two views, and a diagram that follows the draft.
import "../diagram/flow-diagram.js";
import { form } from "../editor/form.js";
import { own } from "../editor/json.js";

const MARGIN = 16;
const panel = document.getElementById("side-panel");
const diagram = panel.querySelector("flow-diagram");
const views = panel.querySelectorAll(".side-views button");
let chosen = "diagram";
let graph;

/** Guidance has no diagram, which leaves the chat. */
function showView() {
  panel.dataset.view = diagram.hidden ? "chat" : chosen;
  for (const button of views) button.ariaPressed = button.value === panel.dataset.view;
}

/** End at the bottom of the window, so that the chat's message box is in view however far the page has scrolled. */
function fitWindow() {
  panel.style.setProperty("--room", `${innerHeight - Math.max(panel.getBoundingClientRect().top, MARGIN) - MARGIN}px`);
}

for (const button of views) {
  button.addEventListener("click", () => {
    chosen = button.value;
    showView();
    if (chosen === "chat") panel.querySelector("#chat-composer input").focus({ preventScroll: true });
  });
}

/** In the language whose tab is open, or else as its customers would get it. */
function showGraph() {
  if (!graph) return;
  const tags = [form.language, form.language.split("-")[0], form.defaultLanguage];
  const hintOf = (node) => tags.map((tag) => own(node.hints, tag)).find(Boolean) ?? node.hint;
  diagram.show({ ...graph, nodes: graph.nodes.map((node) => ({ ...node, hint: hintOf(node) })) });
  showView();
}

document.addEventListener("draft:saved", ({ detail }) => {
  graph = detail.graph;
  showGraph();
});
form.addEventListener("drawn", showGraph);

addEventListener("scroll", fitWindow, { passive: true });
addEventListener("resize", fitWindow);
new IntersectionObserver(fitWindow, { threshold: [0, 1] }).observe(panel);
showView();
