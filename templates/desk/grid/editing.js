// The damage grid: typing, pasting and undoing.
// The browser's own undo knows only one cell, so the grid keeps its own. A step maps each cell to what it held.
"use strict";

const STATUS_BY_LETTER = { a: "abandoned", v: "vaporized", n: "no life support", l: "no life support", h: "hulk" };
const [done, undone] = [[], []];
let step = null; // the one that this visit to a cell is adding to
let before = ""; // what the cell held when the cursor came

function put(input, text) {
  if (input.value !== text) input.value = text;
  note(JSON.stringify(placeOf(input)), text);
}

function startVisit(input) {
  [step, before] = [null, input.value];
}

function change(input, text, was = input.value) {
  if (!step) done.push((step = new Map()));
  undone.length = 0;
  if (!step.has(input)) step.set(input, was);
  put(input, text);
}

// Send what the cell now holds to it, and to the same column of every ticked hull.
function typed(input) {
  const label = labelOf(input);
  change(input, input.value, before);
  const others = tickOf(input.closest("tr")).checked ? tickedRows() : [];
  for (const row of others) if (inputIn(row, label)) change(inputIn(row, label), input.value);
  const lacking = others.filter((row) => !inputIn(row, label)).map((row) => row.dataset.hull);
  remark = lacking.length ? `${label} was not set for ${lacking.length} ticked, such as ${lacking[0]}, which have none.` : "";
  save();
}

// Move the last step of one list to the other, and put back what its cells held.
function turnBack(from, to) {
  if (!from.length) return;
  const cells = from.pop();
  to.push(new Map([...cells.keys()].map((cell) => [cell, cell.value])));
  cells.forEach((text, cell) => put(cell, text));
  const [first] = cells.keys();
  if (sideOf(first) !== shownSide()) showSide(sideOf(first));
  first.focus();
  first.select();
  startVisit(first);
  save();
}

const undo = () => turnBack(done, undone);
const redo = () => turnBack(undone, done);

match.addEventListener("input", (event) => isCell(event.target) && typed(event.target));

// A letter under Status becomes its word only once the cell is left, so that "no" is not taken for "n".
match.addEventListener("focusout", ({ target }) => {
  const letter = isCell(target) && step && labelOf(target) === "Status" && target.value.trim().toLowerCase();
  if (!Object.hasOwn(STATUS_BY_LETTER, letter)) return;
  for (const cell of step.keys()) if (cell.value === target.value && cell !== target) put(cell, STATUS_BY_LETTER[letter]);
  put(target, STATUS_BY_LETTER[letter]);
  save();
});

// A line such as "Menhir 1-8 hulk" is one step. The server says which cells it means.
document.getElementById("line").addEventListener("keydown", async ({ key, target }) => {
  if (key !== "Enter" || !target.value.trim()) return;
  const [side, text] = [shownSide(), target.value];
  const reply = await fetch(`${target.dataset.url}?${new URLSearchParams({ side, text })}`).catch(() => null);
  const { cells, error } = reply?.ok ? await reply.json() : { error: "The desk is not answering. Start it again." };
  if (error) return showBar(error);
  step = null;
  for (const [hull, label, entry] of cells) change(findInput(side, hull, label), entry);
  [step, remark] = [null, ""];
  if (target.value === text) target.value = "";
  save();
});

const fold = (text) => text.trim().toLowerCase().replace(/\s+/g, " ");

// Where each value of a pasted block goes: a list of [row, label, text]. A missing row or label is undefined.
// Headings in its first line, and hulls in its first column, are followed. Otherwise it starts at the cursor.
function placesFor(block, input) {
  const rows = rowsOfSide[sideOf(input)];
  const hulls = new Map(rows.map((row) => [fold(row.dataset.hull), row]));
  const headings = new Map();
  for (const { dataset } of all("th[data-label]", match)) {
    headings.set(fold(dataset.label), dataset.label).set(fold(dataset.heading), dataset.label);
  }
  const hasHeadings = block[0].some((text) => headings.has(fold(text)));
  const lines = hasHeadings ? block.slice(1) : block;
  const hasHulls = lines.some(([first]) => hulls.has(fold(first)));
  const own = labelsOf(input);
  let labels = own.slice(own.indexOf(labelOf(input)));
  if (hasHeadings) labels = block[0].slice(hasHulls ? 1 : 0).map((text) => headings.get(fold(text)) ?? text.trim());
  const start = rows.indexOf(input.closest("tr"));
  return lines.flatMap((line, down) => {
    const row = hasHulls ? hulls.get(fold(line[0])) : rows[start + down];
    return (hasHulls ? line.slice(1) : line).map((text, across) => [row, labels[across], text.trim()]);
  });
}

// Rows from a Damage sheet come with the fate and the loss that it works out, under headings of several lines.
const withoutResults = (text) => text
  .replace(/\t"?Steps? B[^\t]*\t"?Step F[^\t]*(?=\t)|\tStep mark[^\t\r\n]*/g, "")
  .replace(/\t[a-z ]+\tMCr[^\t\r\n]*/g, "");

match.addEventListener("paste", (event) => {
  const input = event.target;
  const text = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
  if (!isCell(input) || !/[\t\n\r]/.test(text)) return;
  event.preventDefault();
  const block = withoutResults(text).split(/\r\n|\n|\r/).map((line) => line.split("\t"));
  const places = placesFor(block, input).filter(([, label]) => label !== match.dataset.built);
  const stray = places.find(([row, label, value]) => value && !(row && label && inputIn(row, label)));
  if (stray) {
    const [row, label, value] = stray;
    const why = !row ? "has no hull to go to" : label ? `is for ${label}, which ${row.dataset.hull} lacks` : "is past the last column";
    remark = `Nothing was pasted: "${value}" ${why}.`;
    return showFault();
  }
  [step, remark] = [null, ""];
  for (const [row, label, value] of places) if (row && label && inputIn(row, label)) change(inputIn(row, label), value);
  startVisit(input);
  save();
});
