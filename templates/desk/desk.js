// What every page shares. All but the damage grid and the projector also work without it.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A browser keeps only a box's last choice of files, so the box keeps the list itself.
function setUpDropBox(box) {
  const [input, list] = [box.querySelector("input"), box.querySelector("ul")];
  const isScenario = (file) => file.name.toLowerCase().endsWith(".toml");
  let files = [];

  function hold(held) {
    const transfer = new DataTransfer();
    (files = held).forEach((file) => transfer.items.add(file));
    input.files = transfer.files;
    list.replaceChildren(...files.map(listItem));
    list.hidden = !input.multiple || !files.length;
  }

  function listItem(file) {
    const [item, button] = [document.createElement("li"), document.createElement("button")];
    Object.assign(button, { type: "button", textContent: "Remove", ariaLabel: `Remove ${file.name}` });
    button.addEventListener("click", () => hold(files.filter((other) => other !== file)));
    item.append(file.name, button);
    return item;
  }

  function add(added) {
    // Two players' files may share a name, so only the very same file is passed over.
    const isSame = (a, b) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;
    const replaces = "oneOfEach" in input.dataset ? (a, b) => isScenario(a) === isScenario(b) : isSame;
    const kept = files.filter((old) => !added.some((file) => replaces(file, old)));
    hold(input.multiple ? [...kept, ...added] : added.slice(0, 1));
    if ("submit" in input.dataset && files.length) input.form.requestSubmit();
  }

  box.addEventListener("dragover", () => box.classList.add("over"));
  box.addEventListener("dragleave", () => box.classList.remove("over"));
  box.addEventListener("drop", (event) => {
    box.classList.remove("over");
    add([...event.dataTransfer.files]);
  });
  input.addEventListener("change", () => add([...input.files]));
}

all(".drop").forEach(setUpDropBox);

// A page that Back brings out of the browser's memory may show what is no longer so.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// The form goes with the request, so that what has been typed in it is kept.
document.getElementById("start-from")?.addEventListener("change", () => document.getElementById("show-it").click());

// The locks are ticks for the classes of the fleet that has been chosen, so they are fetched as soon as one is.
const showLocks = document.getElementById("show-locks");
showLocks?.form.elements.a.addEventListener("change", () => showLocks.click());

for (const form of all("form[data-submit]")) form.addEventListener("change", () => form.requestSubmit());
// A file dropped beside the box must not replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

// A download leaves the page where it is, so its notice goes by itself. One with words of its own waits for the next page.
function showBusy(control) {
  const busy = document.getElementById("busy");
  busy.dataset.usual ??= busy.textContent;
  busy.textContent = control.dataset.slow || busy.dataset.usual;
  busy.hidden = false;
  if (!control.dataset.slow) setTimeout(() => (busy.hidden = true), 6000);
}
addEventListener("pageshow", () => document.getElementById("busy")?.toggleAttribute("hidden", true));

addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (event.defaultPrevented || (question && !confirm(question))) return event.preventDefault();
  const slow = [event.submitter, form].find((each) => each?.matches("[data-slow]"));
  if (slow) showBusy(slow);
  if (form.method !== "post" || event.submitter?.formMethod === "get") return;
  // A double click posts once.
  if (Date.now() - form.dataset.sent < 1500) return event.preventDefault();
  form.dataset.sent = Date.now();
});

addEventListener("click", (event) => {
  if (!event.target.closest("#more")) document.getElementById("more")?.removeAttribute("open");
  const target = event.target.closest("a, button");
  if (!target || event.defaultPrevented) return;
  const chosen = (name) => document.querySelector(`select[name=${name}]`).value;
  const { adds, copies } = target.dataset;
  if (adds) target.href = `${target.getAttribute("href").split("?")[0]}?${new URLSearchParams({ [adds]: chosen(adds) })}`;
  if (copies) target.value = chosen(copies);
  if (target.matches("a[data-slow]")) showBusy(target);
  if (target.matches("[data-back]")) history.back();
});

for (const form of all("form[data-preview]")) {
  let latest = 0;
  const refresh = async () => {
    const asked = ++latest;
    const reply = await fetch(`${form.dataset.preview}?${new URLSearchParams(new FormData(form))}`);
    const html = await reply.text();
    if (reply.ok && asked === latest) document.getElementById("preview").innerHTML = html;
  };
  form.addEventListener("input", refresh);
  addEventListener("pageshow", refresh);
}

// Filing one table reloads the page, and must not clear what has been typed for another. What is kept belongs to the
// table as it was shown, so it is forgotten once that table has another result.
for (const form of all("details form[action$='/do/result']")) {
  const key = `${form.action} ${form.elements.form.value} ${form.elements.seen.value}`;
  const fields = all("input[name^=lost], select, input[name^=mcr], input[name=reason]", form);
  const filed = JSON.parse(form.querySelector("[data-filed]").dataset.filed);
  const typed = () => fields.map((field) => field.value);
  const isUnfiled = () => typed().some((value, place) => value !== (filed[place] ?? ""));
  const mark = () => (form.closest("details").querySelector("[data-unfiled]").hidden = !isUnfiled());
  JSON.parse(sessionStorage.getItem(key))?.forEach((value, place) => (fields[place].value = value));
  if (isUnfiled()) form.closest("details").open = true;
  mark();
  form.addEventListener("input", () => {
    sessionStorage.setItem(key, JSON.stringify(typed()));
    mark();
  });
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}

document.querySelector("[data-failed]")?.scrollIntoView({ block: "center" });

// A page with a job running fetches itself again until the job is done. The button to stop it stays in place.
async function followJob() {
  const shown = {};
  while (document.querySelector("#live [data-running]")) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const reply = await fetch(location.href).catch(() => null);
    if (!reply) continue;
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    const job = (page) => page.querySelector("#live [data-running]")?.dataset.running;
    if (job(fresh) !== job(document)) return location.reload();
    for (const part of ["[data-running] span", "[data-answer]"]) {
      const now = fresh.querySelector(`#live ${part}`);
      if (shown[part] !== now.textContent) document.querySelector(`#live ${part}`).replaceWith(now);
      shown[part] = now.textContent;
    }
  }
}
followJob();
