// Marks what no saved test reaches. Running the tests is kept apart from saving, and waits for a pause in the editing.
import "../diagram/flow-diagram.js";

const PAUSE_MS = 1500;
const line = document.getElementById("coverage");
const diagram = document.querySelector("#side-panel flow-diagram");
let timer;
let request;

async function refresh() {
  if (diagram.hidden) return;
  request?.abort();
  const { signal } = (request = new AbortController());
  // The marks are an aid: without an answer there are none, and saving reports the trouble.
  const { summary = "", marks } = await fetch(line.dataset.url, { signal })
    .then((response) => response.json())
    .catch(() => ({}));
  if (signal.aborted) return;
  line.querySelector("[data-summary]").textContent = summary;
  line.querySelector("[data-legend]").hidden = !marks?.nodes.length && !marks?.edges.length;
  diagram.mark(marks);
}

document.addEventListener("draft:saved", () => {
  request?.abort();
  clearTimeout(timer);
  timer = setTimeout(refresh, PAUSE_MS);
});

document.addEventListener("test-saved", refresh);
refresh();
