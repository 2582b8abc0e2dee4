// The damage grid: sending what is typed, and hearing of what others type.
// An edit stays in the browser's storage, under a key of its own, until the server has it on disk.
"use strict";

const { url, news, working, token } = match.dataset;
const ENDING = "ending";
const unsent = new Map(); // by ENDING, or by a cell's place as JSON
let sending = null;
let workingTimer;

const storageKey = (key) => `${url} ${key}`;
const controlFor = (key) => (key === ENDING ? ending : findInput(...JSON.parse(key)));
const isSaved = () => !sending && !unsent.size;

function note(key, text) {
  unsent.set(key, text);
  localStorage.setItem(storageKey(key), text);
}

function forget(key, text) {
  if (unsent.get(key) === text) unsent.delete(key);
  if (localStorage.getItem(storageKey(key)) === text) localStorage.removeItem(storageKey(key));
}

// Take up whatever any tab left unsent.
function recover() {
  const leftByRelease1 = JSON.parse(localStorage.getItem(url) ?? "{}");
  Object.entries(leftByRelease1).forEach(([key, text]) => localStorage.setItem(storageKey(key), text));
  localStorage.removeItem(url);
  for (const [stored, text] of Object.entries(localStorage)) {
    if (!stored.startsWith(storageKey(""))) continue;
    const key = stored.slice(storageKey("").length);
    if (controlFor(key)) unsent.set(key, (controlFor(key).value = text));
    else localStorage.removeItem(stored);
  }
}

function say(text, isTrouble = false) {
  const saved = document.getElementById("saved");
  saved.textContent = text;
  saved.className = isTrouble ? "red" : "faint";
  if (isTrouble) showBar(text);
}

function save() {
  if (!unsent.size) return;
  say("Saving…");
  document.getElementById("working").style.opacity = 0.4;
  sending ??= send().finally(() => (sending = null));
}

async function post(batch) {
  const cells = batch.filter(([key]) => key !== ENDING).map(([key, text]) => [...JSON.parse(key), text]);
  const reply = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": token },
    body: JSON.stringify({ version: state.version, ending: new Map(batch).get(ENDING), cells }),
  });
  const answer = await reply.json();
  if (!reply.ok) throw new RangeError(answer.error);
  return answer;
}

async function send() {
  while (unsent.size) {
    const batch = [...unsent];
    try {
      const answer = await post(batch);
      batch.forEach(([key, text]) => forget(key, text));
      takeUp(answer);
    } catch (error) {
      all(".percent").forEach((percent) => (percent.textContent = "?"));
      document.getElementById("headline").textContent = "Not saved yet";
      const why = error instanceof RangeError ? error.message : "The desk is not answering. Start it again.";
      say(`Not saved yet, but kept in this browser. ${why}`, true);
      await new Promise((resume) => setTimeout(resume, 1500));
    }
  }
  say("Saved");
}

// Show a state from the server. It has every cell if another page has changed any.
function takeUp(answer) {
  state = answer;
  if (state.frame !== pageFrame && !unsent.size) return location.reload();
  if (!unsent.has(ENDING)) ending.value = state.ending;
  for (const input of state.cells ? all("td > input", match) : []) {
    const place = placeOf(input);
    const text = state.cells[place[0]][place[1]]?.[place[2]] ?? "";
    if (!unsent.has(JSON.stringify(place)) && input.value.trim() !== text) input.value = text;
    input.placeholder = state.logged[place[0]][place[1]]?.[place[2]] ?? "";
  }
  show();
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

async function askForNews() {
  if (!isSaved()) return;
  const { version } = state;
  const reply = await fetch(`${news}?${new URLSearchParams({ version, frame: pageFrame })}`).catch(() => null);
  const answer = reply?.status === 200 && (await reply.json());
  if (!isSaved() || version !== state.version) return;
  if (reply && !reply.ok) return say("This match is no longer on the desk. Reload the page.", true);
  if (answer) takeUp(answer);
  say(reply ? "Saved" : "Saved, but the desk is not answering");
}

setInterval(() => document.hidden || askForNews(), 2000);
addEventListener("focus", askForNews);
addEventListener("visibilitychange", askForNews);

ending.addEventListener("change", () => {
  note(ENDING, ending.value);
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
