// On a phone a table's rows are stacked, and each cell is shown with its column's heading.

function label(row) {
  const headings = row.closest("table").tHead?.rows[0].cells ?? [];
  for (const cell of row.cells) {
    const heading = headings[cell.cellIndex];
    if (heading && !heading.querySelector(".visually-hidden")) cell.dataset.label = heading.textContent.trim();
  }
}

const labelAll = () => document.querySelectorAll(".table > tbody > tr").forEach(label);

labelAll();
document.addEventListener("htmx:afterSettle", labelAll);
