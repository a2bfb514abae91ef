const sections = [...document.querySelectorAll("section")];

function showSuite() {
  const chosen = sections.find((s) => "#" + s.dataset.suite === location.hash) ?? sections[0];
  for (const section of sections) section.hidden = section !== chosen;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === "#" + chosen.dataset.suite);
  }
}

function filter(section) {
  const words = section.querySelector("input").value.toLowerCase().split(/\s+/);
  const kind = section.querySelector("select").value;
  const rows = section.querySelectorAll("tbody tr");
  const shown = new Set();
  for (const row of rows) {
    const text = (row.cells[0].textContent + row.lastElementChild.textContent).toLowerCase();
    row.hidden = !words.every((word) => text.includes(word)) || (kind && !row.matches("." + kind));
    if (!row.hidden) shown.add(row.dataset.folder);
  }
  for (const tile of section.querySelectorAll(".map a")) {
    tile.classList.toggle("other", !shown.has(tile.dataset.folder));
  }
  section.querySelector("output").value = `${shown.size} of ${rows.length}`;
}

// Cells with no value come last in either direction: not measured is not 0.
function sort(heading) {
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const value = ({ cells }) => cells[heading.cellIndex].dataset.sort ?? cells[heading.cellIndex].textContent;
  const order = (a, b) => (!a || !b ? !a - !b : direction * (isNaN(a - b) ? a.localeCompare(b) : a - b));
  body.append(...[...body.rows].sort((a, b) => order(value(a), value(b))));
}

for (const section of sections) {
  const form = section.querySelector("form");
  form.oninput = () => filter(section);
  form.onsubmit = (event) => event.preventDefault();
  for (const heading of section.querySelectorAll("th")) heading.onclick = () => sort(heading);
  filter(section);
}
addEventListener("hashchange", showSuite);
showSuite();
