"use strict";
const names = new Intl.Collator("en", { numeric: true });

// Figures may carry a mark, separators and a unit: ~0.31%, 73,236, 32/64.
function numberIn(text) {
  return parseFloat(text.replaceAll(",", "").replace(/^[^\d-]+/, ""));
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  const isNumeric = header.classList.contains("n");
  const keyed = Array.from(body.rows, (row) => {
    const text = row.cells[header.cellIndex].textContent.trim();
    const key = isNumeric ? numberIn(text) : text;
    return { row, key, isEmpty: key === "" || Number.isNaN(key) };
  });
  const order = isNumeric ? (a, b) => a - b || 0 : names.compare;
  keyed.sort((a, b) => a.isEmpty - b.isEmpty || sign * order(a.key, b.key));
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = sign > 0 ? "ascending" : "descending";
  for (const { row } of keyed) body.append(row);
}

// A word may also be in the table's title or in its host's heading.
function filterBy(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  let heading = "", shown = 0, all = 0;
  for (const block of document.querySelector("main").children) {
    if (block.matches("h2, h3")) heading = block.matches("h3") ? block.textContent : "";
    if (block.matches("img")) block.hidden = words.length > 0;
    const table = block.querySelector("table");
    if (!table) continue;
    const before = shown;
    for (const row of table.tBodies[0].rows) {
      const cells = Array.from(row.cells, (cell) => cell.textContent);
      const text = [heading, table.caption?.textContent, ...cells].join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
      shown += !row.hidden;
      all += 1;
    }
    block.hidden = shown === before;
  }
  document.getElementById("count").value = words.length ? `${shown} of ${all} rows` : "";
}

document.addEventListener("click", (event) => {
  const header = event.target.closest("th");
  if (header) sortBy(header);
});
document.getElementById("filter").addEventListener("input", (event) => filterBy(event.target.value));
