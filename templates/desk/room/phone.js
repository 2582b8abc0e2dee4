// What a player's pages share: the clock, following the room, and forms that wait for the Wi-Fi.
"use strict";

const live = document.getElementById("live");
const aheadOfThePhone = document.body.dataset.now - Date.now() / 1000;
const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
let shownPart = null;
let isSending = false;

function showClocks() {
  const two = (figure) => String(Math.floor(figure)).padStart(2, "0");
  const time = (s) => (s >= 2 * 86400 ? `${Math.floor(s / 86400)} days` : `${s >= 3600 ? `${Math.floor(s / 3600)}:` : ""}${two((s / 60) % 60)}:${two(s % 60)}`);
  for (const clock of document.querySelectorAll("[data-ends]")) {
    const [left, wait] = [clock.dataset.ends, clock.dataset.starts].map((at) => Math.ceil(at - Date.now() / 1000 - aheadOfThePhone));
    clock.textContent = wait > 0 ? `Starts in ${time(wait)}` : left > 0 ? `${time(left)} left` : "Time";
    clock.classList.toggle("red", left < 60);
  }
}

// Nobody confirms figures that lack their own taps, or that changed under their thumb.
let steadyFrom = 0;
function guardTheConfirmation() {
  const confirmation = document.getElementById("confirm");
  if (confirmation) confirmation.disabled = outbox.waiting().length > 0 || Date.now() < steadyFrom;
}

async function follow() {
  const answer = !isSending && (await outbox.ask(`${location.pathname}?part`));
  if (answer?.status !== 200 || isSending || answer.text === shownPart) return;
  const fresh = new DOMParser().parseFromString(answer.text, "text/html").getElementById("live");
  if (fresh?.dataset.frame !== live.dataset.frame) return location.reload();
  const figures = (part) => part.querySelector("[name=figures]")?.value;
  if (figures(fresh) !== figures(live)) steadyFrom = Date.now() + 1500;
  shownPart = answer.text;
  live.replaceChildren(...fresh.childNodes);
  showClocks();
  guardTheConfirmation();
}

function say(text) {
  const notice = document.getElementById("said");
  notice.replaceChildren(...text.split("\n").map(outbox.paragraph));
  notice.hidden = false;
  notice.scrollIntoView({ block: "center" });
}

// Each form may safely arrive twice, so one that gets no answer is sent until it does.
async function send(form) {
  const body = new FormData(form);
  let answer;
  while (!(answer = await outbox.ask(form.action, { method: "POST", body, patience: 60_000 }))) {
    say("Not sent yet. Keep this page open, and it will be.");
    await pause(2000);
  }
  const { page, error } = answer.text.startsWith("{") ? JSON.parse(answer.text) : { error: "That is too large to send." };
  if (error) return say(error);
  if (form.matches("[data-ends-draft]")) drafts.forget();
  location.assign(page);
}

addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  event.preventDefault();
  const question = event.submitter?.dataset.confirm;
  if (isSending || (question && !confirm(question))) return;
  isSending = true;
  send(event.target).finally(() => (isSending = false));
});

addEventListener("click", async ({ target }) => {
  const { ending, confirm: question } = target.dataset;
  if (ending === undefined || (question && !confirm(question))) return;
  await outbox.add({ kind: "ending", what: ending }, `The ending: ${target.textContent}`);
});

// Orders that have not been given outlive a reload, for as long as the form has the same rows.
const drafts = (() => {
  const [form, key] = [document.getElementById("orders"), `orders ${document.getElementById("outbox").dataset.owner}`];
  const controls = form ? [...form.querySelectorAll("select, input:not([type=hidden])")] : [];
  const shape = form && [form.elements.table.value, location.search, ...controls.map((control) => control.ariaLabel ?? control.name)].join();
  const property = (control) => (control.type === "checkbox" ? "checked" : "value");
  try {
    const draft = JSON.parse(localStorage.getItem(key));
    if (form && draft?.shape === shape) {
      controls.forEach((control, place) => (control[property(control)] = draft.values[place]));
      document.getElementById("draft").hidden = false;
    }
  } catch {}
  form?.addEventListener("input", () => localStorage.setItem(key, JSON.stringify({ shape, values: controls.map((control) => control[property(control)]) })));
  return { forget: () => localStorage.getItem(key) && localStorage.removeItem(key) };
})();

if (!document.getElementById("record")) {
  Object.assign(outbox, { onChange: guardTheConfirmation, onState: follow });
  setInterval(() => document.hidden || follow(), 2000);
  addEventListener("visibilitychange", follow);
}
addEventListener("pageshow", (event) => event.persisted && location.reload());
setInterval(() => (showClocks(), guardTheConfirmation()), 250);
showClocks();
