// The damage grid: finding its cells, and showing the server's answer. The server does every sum.
"use strict";

const match = document.getElementById("match");
const grids = all("[data-grid]");
const ending = document.querySelector("select[name=ending]");
let state = JSON.parse(match.dataset.state);

const isCell = (element) => element.matches("td > input");
const tickOf = (row) => row.cells[0].querySelector("input");
const headingsOf = (row) => [...row.closest("table").tHead.rows[0].cells];
const labelsOf = (row) => headingsOf(row).map((heading) => heading.dataset.label).filter(Boolean);
const labelOf = (input) => headingsOf(input)[input.parentNode.cellIndex].dataset.label;
const sideOf = (element) => Number(element.closest("[data-grid]").dataset.grid);
const placeOf = (input) => [sideOf(input), input.closest("tr").dataset.hull, labelOf(input)];
const tickedRows = () => all("tbody th input:checked", match).map((tick) => tick.closest("tr"));
const untick = () => all("th input:checked", match).forEach((tick) => (tick.checked = false));
const shownSide = () => grids.findIndex((grid) => !grid.hidden);
const rowsOfSide = grids.map((grid) => all("tbody tr", grid));
const rowsByHull = rowsOfSide.map((rows) => new Map(rows.map((row) => [row.dataset.hull, row])));

function inputIn(row, label) {
  const column = headingsOf(row).findIndex((heading) => heading.dataset.label === label);
  return row.cells[column]?.querySelector("td > input");
}

function findInput(side, hull, label) {
  const row = rowsByHull[side]?.get(hull);
  return row && inputIn(row, label);
}

// What the grid has to say of the last thing that was done. It stands until the cursor moves.
let remark = "";

function showBar(text) {
  Object.assign(document.getElementById("fault"), { textContent: text ?? "", hidden: !text });
}

function showFault() {
  const faults = state.sides.flatMap((side, place) => side.faults.map((fault) => ({ ...fault, place })));
  const fault = faults.find((f) => findInput(f.place, f.hull, f.label) === document.activeElement) ?? faults[0];
  const others = faults.length > 1 ? ` (${faults.length} cells are marked.)` : "";
  const about = fault && `${"AB"[fault.place]}, ${fault.hull}, ${fault.label}: ${fault.message}${others}`;
  showBar([remark, about].filter(Boolean).join(" "));
}

function show() {
  document.getElementById("headline").textContent = state.headline;
  Object.assign(document.getElementById("remark"), { textContent: state.remark, hidden: !state.remark });
  all("input[name=seen]").forEach((seen) => (seen.value = `${pageFrame}-${state.version}`));
  for (const input of all("[aria-invalid]", match)) ["aria-invalid", "title"].forEach((name) => input.removeAttribute(name));
  state.sides.forEach((side, place) => {
    all(".percent")[place].textContent = side.percent;
    for (const [hull, row] of rowsByHull[place]) {
      const [fate, lost] = Object.hasOwn(side.hulls, hull) ? side.hulls[hull] : ["", ""];
      const [fateCell, lostCell] = row.lastElementChild.children;
      if (lostCell.textContent !== lost) lostCell.textContent = lost;
      if (fateCell.textContent !== fate) fateCell.textContent = fate;
    }
    for (const { hull, label, message } of side.faults) {
      findInput(place, hull, label)?.setAttribute("aria-invalid", "true");
      findInput(place, hull, label)?.setAttribute("title", message);
    }
  });
  showFault();
}

// The key of the fleets, names and filed result that this page was made with.
const pageFrame = state.frame;

function showSide(side) {
  untick();
  grids.forEach((grid, place) => (grid.hidden = place !== side));
  all("[data-side]").forEach((button, place) => button.setAttribute("aria-pressed", place === side));
}
