// The damage grid: moving about in it, and ticking hulls.
"use strict";

const ROWS_IN_A_PAGE = 15;
// The side that is shown, and each side's hull and column. They outlast a reload.
const cursor = JSON.parse(sessionStorage.getItem(`${url} cursor`)) ?? { side: 0, hulls: [], columns: ["Status", "Status"] };
let lastTicked;

// Go to a row, in the side's column. That is remembered across a class that lacks it.
function enter(row, options) {
  if (!row) return;
  const column = cursor.columns[sideOf(row)];
  (inputIn(row, column) ?? tickOf(row)).focus(options);
}

function goToSide(side, options) {
  showSide((cursor.side = side));
  enter(rowsByHull[side].get(cursor.hulls[side]) ?? rowsOfSide[side][0], options);
}

function rowAway(row, by) {
  const rows = rowsOfSide[sideOf(row)];
  return rows[Math.max(0, Math.min(rows.length - 1, rows.indexOf(row) + by))];
}

// The last row of this class in that direction; from there, the first of the next class.
function rowAtEdge(row, by) {
  const edge = by > 0 ? row.parentNode.lastElementChild : row.parentNode.firstElementChild;
  return edge === row ? rowAway(row, by) : edge;
}

function extendTicks(row, to) {
  const rows = rowsOfSide[sideOf(row)];
  const [from, until] = [rows.indexOf(row), rows.indexOf(to)];
  const isShrinking = Math.abs(until - from) === 1 && tickOf(row).checked && tickOf(to).checked;
  if (isShrinking) tickOf(row).checked = false;
  else rows.slice(Math.min(from, until), Math.max(from, until) + 1).forEach((each) => (tickOf(each).checked = true));
  enter(to);
}

// The row that a key moves to, if it moves up or down.
function rowFor(event, row) {
  const withControl = event.ctrlKey || event.metaKey;
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (by) return withControl ? rowAtEdge(row, by) : rowAway(row, by);
  if (event.key === "Enter") return rowAway(row, event.shiftKey ? -1 : 1);
  if (event.key === "PageUp" || event.key === "PageDown") return rowAway(row, event.key === "PageUp" ? -ROWS_IN_A_PAGE : ROWS_IN_A_PAGE);
  if (withControl && (event.key === "Home" || event.key === "End")) return rowAway(row, event.key === "Home" ? -Infinity : Infinity);
}

// The cell that a key moves to, if it moves sideways and not within the cell's text.
function cellFor(event, input, row) {
  const cells = all("td > input", row);
  const place = cells.indexOf(input);
  if (event.shiftKey) return undefined;
  if (event.ctrlKey || event.metaKey) return { ArrowLeft: cells[0], ArrowRight: cells.at(-1) }[event.key];
  if (event.key === "ArrowLeft" && place >= 0 && (!input.selectionStart || input.value.length < 3)) return cells[place - 1];
  if (event.key === "ArrowRight" && (place < 0 || input.selectionEnd === input.value.length)) return cells[place + 1];
}

addEventListener("keydown", (event) => {
  const letter = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (event.key === "F2") goToSide(1 - shownSide());
  else if (event.key === "Escape" && step) turnBack(done, []);
  else if (event.key === "Escape") untick();
  else if (letter === "y" || (letter === "z" && event.shiftKey)) redo();
  else if (letter === "z") undo();
  else return;
  event.preventDefault();
});

match.addEventListener("keydown", (event) => {
  const [input, row] = [event.target, event.target.closest("tbody tr")];
  if (!row || event.altKey) return;
  const [toRow, toCell] = [rowFor(event, row), cellFor(event, input, row)];
  if (toRow && event.shiftKey && event.key !== "Enter") {
    extendTicks(row, toRow);
  } else if (toRow) {
    untick();
    input.blur(); // so that the edit is finished even on the last row
    enter(toRow);
  } else if (toCell) {
    toCell.focus();
  } else if (isCell(input) && ["Backspace", "Delete"].includes(event.key) && !input.value) {
    typed(input); // it clears the other ticked hulls
  } else {
    return;
  }
  event.preventDefault();
});

match.addEventListener("focusin", ({ target }) => {
  const row = target.closest("tbody tr");
  if (!row) return;
  cursor.hulls[(cursor.side = sideOf(row))] = row.dataset.hull;
  if (isCell(target)) {
    if (!tickOf(row).checked) untick();
    cursor.columns[cursor.side] = labelOf(target);
    remark = "";
    startVisit(target);
    target.select();
    if (isSaved()) showFault();
  }
  sessionStorage.setItem(`${url} cursor`, JSON.stringify(cursor));
});

match.addEventListener("focusout", () => (step = null));

match.addEventListener("click", (event) => {
  const button = event.target.closest("[data-side]");
  if (button) return goToSide(Number(button.dataset.side));
  const tick = event.target;
  if (tick.type !== "checkbox") return;
  const isAll = "all" in tick.dataset;
  const ticks = all("tbody th input", tick.closest(isAll ? "table" : "[data-grid]"));
  const ends = [ticks.indexOf(event.shiftKey ? lastTicked : tick), ticks.indexOf(tick)].sort((a, b) => a - b);
  if (isAll || ends[0] >= 0) (isAll ? ticks : ticks.slice(ends[0], ends[1] + 1)).forEach((each) => (each.checked = tick.checked));
  lastTicked = tick;
  if (tick.checked) enter((isAll ? ticks[0] : tick).closest("tr"), { preventScroll: true });
});

recover();
goToSide(cursor.side, { preventScroll: true });
show();
save();
