// The damage grid. The server does every sum; this moves the cursor, sends what is typed and shows the answer.
"use strict";

const match = document.getElementById("match");
const { url, working, token } = match.dataset;
const grids = all("[data-grid]");
const ending = document.querySelector("select[name=ending]");
const STATUSES = ["abandoned", "vaporized", "no life support"]; // the paper records call the last L
let state = JSON.parse(match.dataset.state);

const tickOf = (row) => row.cells[0].querySelector("input");
const inputAt = (row, column) => row.cells[column]?.querySelector("td > input");
const labelOf = (input) => input.closest("table").tHead.rows[0].cells[input.parentNode.cellIndex].dataset.label;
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
  let editedElsewhere = false;
  while (Object.keys(unsent).length) {
    const batch = { ...unsent };
    const { ending: ended, ...cells } = batch;
    try {
      const reply = await fetch(url, {
        method: "POST",
        headers: { "Content-Type": "application/json", "X-CSRFToken": token },
        body: JSON.stringify({ ending: ended, cells: Object.entries(cells).map(([key, text]) => [...JSON.parse(key), text]) }),
      });
      const answer = await reply.json();
      if (!reply.ok) throw new RangeError(answer.error);
      editedElsewhere ||= answer.version !== state.version + 1;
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
    show();
  }
  say("Saved");
  if (editedElsewhere) return location.reload();
  clearTimeout(workingTimer);
  workingTimer = setTimeout(showWorking, 400);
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
      const [lostCell, fateCell] = [...row.cells].slice(-2);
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

function typed(input) {
  const [row, label, column] = [input.closest("tr"), labelOf(input), input.parentNode.cellIndex];
  const side = Number(input.closest("[data-grid]").dataset.grid);
  for (const each of tickOf(row).checked ? ticked(row.parentNode) : [row]) {
    if (each !== row) inputAt(each, column).value = input.value;
    unsent[JSON.stringify([side, each.dataset.hull, label])] = input.value;
  }
  save();
}

match.addEventListener("input", (event) => {
  const input = event.target;
  if (!input.matches("td > input")) return;
  if (labelOf(input) === "Status" && event.inputType === "insertText") {
    // The word is completed, and typing on replaces the part that was added.
    const start = input.value.toLowerCase().replace(/^l$/, "n");
    const whole = STATUSES.find((word) => word.startsWith(start));
    if (whole) Object.assign(input, { value: whole }).setSelectionRange(start.length, whole.length);
  }
  typed(input);
});

function rowBeside(row, step) {
  const rows = [...rowsByHull[row.closest("[data-grid]").dataset.grid].values()];
  return rows[rows.indexOf(row) + step];
}

match.addEventListener("keydown", (event) => {
  const input = event.target;
  if (event.key === "Escape") return untick();
  if (!input.matches("td > input") || event.altKey || event.ctrlKey || event.metaKey) return;
  const [row, column] = [input.closest("tr"), input.parentNode.cellIndex];
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
  let target;
  if (step && event.shiftKey && event.key !== "Enter") {
    const next = step > 0 ? row.nextElementSibling : row.previousElementSibling;
    if (next) tickOf(row).checked = !(tickOf(next).checked && tickOf(row).checked);
    if (next) tickOf(next).checked = true;
    target = next && inputAt(next, column);
  } else if (step) {
    untick();
    const next = rowBeside(row, step);
    const side = Number(row.closest("[data-grid]").dataset.grid);
    target = next && (findInput(side, next.dataset.hull, labelOf(input)) ?? inputAt(next, 1));
  } else if (event.key === "ArrowLeft" && !event.shiftKey && (input.selectionStart === 0 || input.value.length < 3)) {
    target = inputAt(row, column - 1);
  } else if (event.key === "ArrowRight" && !event.shiftKey && input.selectionEnd === input.value.length) {
    target = inputAt(row, column + 1);
  } else return;
  event.preventDefault();
  target?.focus();
});

match.addEventListener("focusin", (event) => {
  if (!event.target.matches("td > input")) return;
  if (!tickOf(event.target.closest("tr")).checked) untick();
  event.target.select();
  if (isSaved()) showFault();
});

let lastTicked;
match.addEventListener("click", (event) => {
  const button = event.target.closest("[data-side]");
  if (button) return showSide(Number(button.dataset.side));
  const tick = event.target;
  if (tick.type !== "checkbox") return;
  const ticks = all("tbody th input", tick.closest("table"));
  const ends = [ticks.indexOf(event.shiftKey ? lastTicked : tick), ticks.indexOf(tick)].sort((a, b) => a - b);
  const run = "all" in tick.dataset ? ticks : ends[0] < 0 ? [] : ticks.slice(ends[0], ends[1] + 1);
  run.forEach((each) => (each.checked = tick.checked));
  lastTicked = tick;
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
show();
if (!isSaved()) save();
