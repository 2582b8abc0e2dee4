// The designer: sending what is typed, and showing what follows from it.
// An edit stays in the browser's storage until the server has it on disk.
"use strict";

const designer = document.getElementById("designer");
const { url, details, token } = designer.dataset;
const byId = (id) => document.getElementById(id);
const storageKey = (id) => `${url} ${id}`;
const unsent = new Map(); // by a control's id, which is its place, a space and its label
let sending = null;
let detailsTimer;
let latestDetails = 0;
let { seen } = designer.dataset;
let isOutOfDate = false; // another tab has changed the draft, so the fields must be shown again

function say(text, isTrouble = false) {
  Object.assign(byId("saved"), { textContent: text, className: isTrouble ? "red" : "faint" });
}

function markControls() {
  const faulty = all("[data-marks]").map((finding) => finding.dataset.marks);
  const solved = new Map(all("[data-solves]").map((figure) => [figure.dataset.solves, `= ${figure.textContent}`]));
  for (const control of all("[data-place]")) {
    control.ariaInvalid = String(faulty.includes(control.id));
    if (control.nextElementSibling) control.nextElementSibling.value = solved.get(control.id) ?? "";
  }
}

async function showDetails() {
  const asked = ++latestDetails;
  const reply = await fetch(details + location.search).catch(() => null);
  const html = reply?.ok && (await reply.text());
  if (html?.trim?.() && asked === latestDetails) Object.assign(byId("details"), { innerHTML: html, className: "" });
}

// While a field cannot be read, the last figures stay, faded, so that the page does not jump about.
function show(answer) {
  const fresh = new DOMParser().parseFromString(answer.html, "text/html");
  for (const id of ["classes", "stamp", "findings", ...(answer.is_read ? ["figures"] : [])]) {
    byId(id).replaceWith(fresh.getElementById(id));
  }
  for (const [id, text] of Object.entries(answer.follows)) {
    if (byId(id) && !unsent.has(id) && byId(id) !== document.activeElement) byId(id).value = text;
  }
  isOutOfDate ||= answer.was_edited_elsewhere;
  seen = answer.seen;
  all("input[name=seen]").forEach((input) => (input.value = isOutOfDate ? "" : seen));
  byId("figures").className = answer.is_read ? "" : "stale";
  [byId("undo").disabled, byId("redo").disabled] = [false, true];
  markControls();
  clearTimeout(detailsTimer);
  if (answer.is_read) detailsTimer = setTimeout(showDetails, 300);
}

function forget(id, text) {
  if (unsent.get(id) === text) unsent.delete(id);
  if (localStorage.getItem(storageKey(id)) === text) localStorage.removeItem(storageKey(id));
}

async function send() {
  while (unsent.size) {
    const batch = [...unsent];
    const cells = batch.map(([id, text]) => [id.slice(0, id.indexOf(" ")), id.slice(id.indexOf(" ") + 1), text]);
    const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
    const reply = await fetch(url + location.search, { method: "POST", headers, body: JSON.stringify({ cells, seen }) }).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (reply?.ok && answer) {
      batch.forEach(([id, text]) => forget(id, text));
      show(answer);
    } else {
      byId("figures").className = "stale";
      say(`Not saved yet, but kept in this browser. ${answer?.error ?? "The desk is not answering. Start it again."}`, true);
      await new Promise((resume) => setTimeout(resume, 1500));
    }
  }
  say("Saved");
  if (isOutOfDate) location.reload();
}

function note(id, text) {
  unsent.set(id, text);
  localStorage.setItem(storageKey(id), text);
  byId("details").className = "stale";
  latestDetails++;
  say("Saving…");
  sending ??= send().finally(() => (sending = null));
}

designer.addEventListener("input", ({ target }) => target.dataset.place && note(target.id, target.value));

// A button or a link waits for the last keystroke to be saved.
designer.addEventListener("click", async (event) => {
  const target = event.target.closest("a, button");
  if (!target || !sending) return;
  event.preventDefault();
  await sending;
  if (target.matches("a")) location.assign(target.href);
  else target.click();
});

// Each button and tab loads the page again, and the keyboard carries on from the same one, or else from one near it.
const focusKey = `${url} focus`;
const nameOf = (control) => control.id || control.ariaLabel || control.dataset.class || control.textContent;
addEventListener("pagehide", () => {
  if (designer.contains(document.activeElement)) sessionStorage.setItem(focusKey, nameOf(document.activeElement));
});
if (sessionStorage.getItem(focusKey) !== null) {
  const usable = all("a, button:enabled, select, input:not([type=hidden])", designer);
  const same = usable.find((control) => nameOf(control) === sessionStorage.getItem(focusKey));
  (same ?? usable.find((control) => control.matches("#undo, #redo")))?.focus();
  sessionStorage.removeItem(focusKey);
}

// Take up whatever was left unsent. An edit of a class that has been deleted waits until that is undone.
const places = ["fleet", ...all("#classes a").map((tab) => tab.dataset.class)];
for (const [stored, text] of Object.entries(localStorage)) {
  const id = stored.slice(storageKey("").length);
  if (!stored.startsWith(storageKey("")) || !places.includes(id.split(" ")[0])) continue;
  if (byId(id)) byId(id).value = text;
  note(id, text);
}
markControls();
showDetails();
