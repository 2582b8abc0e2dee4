// The damage grid. The server does every sum; this moves the cursor, sends what is typed and shows the answer.
"use strict";

const match = document.getElementById("match");
const { url, working, token } = match.dataset;
const grids = all("[data-grid]");
const ending = document.querySelector("select[name=ending]");
const STATUSES = ["abandoned", "vaporized", "no life support"];
let state = JSON.parse(match.dataset.state);

const tickOf = (row) => row.cells[0].querySelector("input");
const inputAt = (row, column) => row.cells[column]?.querySelector("td > input");
const labelOf = (input) => input.closest("table").tHead.rows[0].cells[input.parentNode.cellIndex].dataset.label;
const placeOf = (input) => [Number(input.closest("[data-grid]").dataset.grid), input.closest("tr").dataset.hull, labelOf(input)];
const ticked = (within) => all("tbody th input:checked", within).map((tick) => tick.closest("tr"));
const untick = () => all("th input:checked", match).forEach((tick) => (tick.checked = false));
const rowsByHull = grids.map((grid) => new Map(all("tbody tr", grid).map((row) => [row.dataset.hull, row])));

function findInput(side, hull, label) {
  const row = rowsByHull[side].get(hull);
  const column = row && [...row.closest("table").tHead.rows[0].cells].findIndex((th) => th.dataset.label === label);
  return row && inputAt(row, column);
}

// Saving. An edit stays in the browser's storage until the server has it on disk.

let unsent = JSON.parse(localStorage.getItem(url) ?? "{}");
let sending = null;
let workingTimer;
const isSaved = () => !sending && !Object.keys(unsent).length;
const remember = () => (Object.keys(unsent).length ? localStorage.setItem(url, JSON.stringify(unsent)) : localStorage.removeItem(url));

function say(text, isTrouble = false) {
  const saved = document.getElementById("saved");
  saved.textContent = text;
  saved.className = isTrouble ? "red" : "faint";
  if (isTrouble) showBar(text);
}

function save() {
  remember();
  say("Saving…");
  document.getElementById("working").style.opacity = 0.4;
  return (sending ??= send().finally(() => (sending = null)));
}

async function send() {
  while (Object.keys(unsent).length) {
    const batch = { ...unsent };
    const { ending: ended, ...cells } = batch;
    try {
      const reply = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": token },
        body: JSON.stringify({ version: state.version, ending: ended, cells: Object.entries(cells).map(([key, text]) => [...JSON.parse(key), text]) }),
      });
      const answer = await reply.json();
      if (!reply.ok) throw new RangeError(answer.error);
      state = answer;
    } catch (error) {
      all(".percent").forEach((percent) => (percent.textContent = "?"));
      document.getElementById("headline").textContent = "Not saved yet";
      const why = error instanceof RangeError ? error.message : "The desk is not answering. Start it again.";
      say(`Not saved yet, but kept in this browser. ${why}`, true);
      await new Promise((resume) => setTimeout(resume, 1500));
      continue;
    }
    for (const [key, text] of Object.entries(batch)) if (unsent[key] === text) delete unsent[key];
    remember();
    if (state.cells) takeUpEditsFromElsewhere();
    show();
  }
  say("Saved");
  clearTimeout(workingTimer);
  workingTimer = setTimeout(showWorking, 400);
}

function takeUpEditsFromElsewhere() {
  if (!("ending" in unsent)) ending.value = state.ending;
  for (const input of all("td > input", match)) {
    const [side, hull, label] = placeOf(input);
    const text = state.cells[side][hull]?.[label] ?? "";
    if (!(JSON.stringify([side, hull, label]) in unsent) && input.value.trim() !== text) input.value = text;
  }
}

async function showWorking() {
  const { version } = state;
  const reply = await fetch(working).catch(() => null);
  const html = reply?.ok && (await reply.text());
  if (!html || version !== state.version || !isSaved()) return;
  Object.assign(document.getElementById("working"), { innerHTML: html, style: "" });
}

// Showing the server's answer.

function showBar(text) {
  Object.assign(document.getElementById("fault"), { textContent: text ?? "", hidden: !text });
}

function showFault() {
  const faults = state.sides.flatMap((side, place) => side.faults.map((fault) => ({ ...fault, place })));
  const fault = faults.find((f) => findInput(f.place, f.hull, f.label) === document.activeElement) ?? faults[0];
  const others = faults.length > 1 ? ` (${faults.length} cells are marked.)` : "";
  showBar(fault && `${"AB"[fault.place]}, ${fault.hull}, ${fault.label}: ${fault.message}${others}`);
}

function show() {
  document.getElementById("headline").textContent = state.headline;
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

function showSide(side) {
  untick();
  grids.forEach((grid, place) => (grid.hidden = place !== side));
  all("[data-side]").forEach((button, place) => button.setAttribute("aria-pressed", place === side));
  sessionStorage.setItem(url, side);
}

// Typing and moving.

// The browser's own undo knows only one cell, so the grid keeps its own: a step for each visit to a cell.
const steps = [];
let step = null;
let before = "";
let column = "Status"; // remembered across a class that lacks it

function put(input, text) {
  if (input.value !== text) input.value = text;
  unsent[JSON.stringify(placeOf(input))] = text;
}

function typed(input) {
  const row = input.closest("tr");
  if (!step) steps.push((step = new Map([[input, before]])));
  for (const each of tickOf(row).checked ? ticked(row.parentNode) : [row]) {
    const cell = inputAt(each, input.parentNode.cellIndex);
    if (!step.has(cell)) step.set(cell, cell.value);
    put(cell, input.value);
  }
  save();
}

function undo() {
  if (!steps.length) return;
  const [[first]] = steps.at(-1);
  steps.pop().forEach((text, cell) => put(cell, text));
  if (first.closest("[hidden]")) showSide(placeOf(first)[0]);
  first.focus();
  [step, before] = [null, first.value];
  save();
}

match.addEventListener("input", (event) => {
  const input = event.target;
  if (!input.matches("td > input")) return;
  if (labelOf(input) === "Status" && event.inputType === "insertText") {
    // The word is completed, and typing on replaces the part that was added.
    const start = input.value.toLowerCase();
    const whole = STATUSES.find((word) => word.startsWith(start));
    if (whole) Object.assign(input, { value: whole }).setSelectionRange(start.length, whole.length);
  }
  typed(input);
});

function rowBeside(row, by) {
  const rows = [...rowsByHull[row.closest("[data-grid]").dataset.grid].values()];
  return rows[rows.indexOf(row) + by];
}

function enter(row, options) {
  const kept = column;
  (findInput(row.closest("[data-grid]").dataset.grid, row.dataset.hull, column) ?? row.cells[0].querySelector("input")).focus(options);
  column = kept;
}

function changeSide(side) {
  showSide(side);
  column = "Status";
  enter(grids[side].querySelector("tbody tr"));
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") untick();
  if (event.key === "F2") changeSide(grids.findIndex((grid) => grid.hidden));
});

match.addEventListener("keydown", (event) => {
  const [input, row] = [event.target, event.target.closest("tbody tr")];
  const isCell = input.matches("td > input");
  const by = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
  if ((event.ctrlKey || event.metaKey) && event.key === "z") {
    undo();
  } else if (!row || event.altKey || event.ctrlKey || event.metaKey) {
    return;
  } else if (by && event.shiftKey && event.key !== "Enter") {
    const next = by > 0 ? row.nextElementSibling : row.previousElementSibling;
    if (next) {
      tickOf(row).checked = !(tickOf(next).checked && tickOf(row).checked);
      tickOf(next).checked = true;
      enter(next);
    }
  } else if (by) {
    untick();
    if (rowBeside(row, by)) enter(rowBeside(row, by));
  } else if (isCell && ["Backspace", "Delete"].includes(event.key) && (!input.value || labelOf(input) === "Status")) {
    input.value = "";
    typed(input);
  } else if (event.key === "ArrowLeft" && isCell && !event.shiftKey && (!input.selectionStart || input.value.length < 3)) {
    inputAt(row, input.parentNode.cellIndex - 1)?.focus();
  } else if (event.key === "ArrowRight" && !event.shiftKey && (!isCell || input.selectionEnd === input.value.length)) {
    inputAt(row, input.closest("td, th").cellIndex + 1)?.focus();
  } else {
    return;
  }
  event.preventDefault();
});

match.addEventListener("focusin", (event) => {
  const input = event.target;
  if (!input.matches("td > input")) return;
  if (!tickOf(input.closest("tr")).checked) untick();
  [step, before, column] = [null, input.value, labelOf(input)];
  input.select();
  if (isSaved()) showFault();
});

let lastTicked;
match.addEventListener("click", (event) => {
  const button = event.target.closest("[data-side]");
  if (button) return changeSide(Number(button.dataset.side));
  const tick = event.target;
  if (tick.type !== "checkbox") return;
  const ticks = all("tbody th input", tick.closest("table"));
  const ends = [ticks.indexOf(event.shiftKey ? lastTicked : tick), ticks.indexOf(tick)].sort((a, b) => a - b);
  const run = "all" in tick.dataset ? ticks : ends[0] < 0 ? [] : ticks.slice(ends[0], ends[1] + 1);
  run.forEach((each) => (each.checked = tick.checked));
  lastTicked = tick;
  if (tick.checked) enter((ticks.includes(tick) ? tick : ticks[0]).closest("tr"), { preventScroll: true });
});

ending.addEventListener("change", () => {
  unsent.ending = ending.value;
  save();
});

// A download or a filing waits for the last keystroke to be saved.
document.getElementById("actions").addEventListener("click", async (event) => {
  const target = event.target.closest("a, button");
  if (!target || isSaved()) return;
  event.preventDefault();
  await sending;
  target.click();
});

for (const [key, text] of Object.entries(unsent)) {
  const control = key === "ending" ? ending : findInput(...JSON.parse(key));
  if (control) control.value = text;
  else delete unsent[key];
}
showSide(Number(sessionStorage.getItem(url)));
enter(grids.find((grid) => !grid.hidden).querySelector("tbody tr"), { preventScroll: true });
show();
if (!isSaved()) save();
