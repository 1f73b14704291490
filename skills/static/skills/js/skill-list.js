// Recent use comes from history, which the list itself does not read.
const list = document.getElementById("skill-list");
const counts = await fetch(list.dataset.recentUse).then((answer) => answer.json());

function showUse() {
  for (const cell of list.querySelectorAll("[data-use-of]")) {
    cell.textContent = (counts[cell.dataset.useOf] ?? 0).toLocaleString("en");
  }
}

showUse();
list.addEventListener("htmx:afterSettle", showUse);
