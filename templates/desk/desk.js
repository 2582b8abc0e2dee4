// What every page shares. All but the damage grid and the projector also work without it.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

for (const box of all(".drop")) {
  const input = box.querySelector("input");
  box.addEventListener("dragover", () => box.classList.add("over"));
  box.addEventListener("dragleave", () => box.classList.remove("over"));
  box.addEventListener("drop", (event) => {
    box.classList.remove("over");
    input.files = event.dataTransfer.files;
    input.dispatchEvent(new Event("change"));
  });
  if ("submit" in input.dataset) input.addEventListener("change", () => input.files.length && input.form.requestSubmit());
}
for (const form of all("form[data-submit]")) form.addEventListener("change", () => form.requestSubmit());
// A file dropped beside the box must not replace the page.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}

function showBusy() {
  const busy = document.getElementById("busy");
  busy.hidden = false;
  setTimeout(() => (busy.hidden = true), 6000);
}

addEventListener("submit", (event) => {
  const form = event.target;
  const question = event.submitter?.dataset.confirm;
  if (event.defaultPrevented || (question && !confirm(question))) return event.preventDefault();
  if ("slow" in form.dataset || event.submitter?.matches("[data-slow]")) showBusy();
  if (form.method !== "post") return;
  // A double click posts once.
  if (Date.now() - form.dataset.sent < 1500) return event.preventDefault();
  form.dataset.sent = Date.now();
});

addEventListener("click", (event) => {
  const target = event.target.closest("a, button");
  if (!target || event.defaultPrevented) return;
  const chosen = (name) => document.querySelector(`select[name=${name}]`).value;
  const { adds, copies } = target.dataset;
  if (adds) target.search = new URLSearchParams({ [adds]: chosen(adds) });
  if (copies) target.value = chosen(copies);
  if (target.matches("a[data-slow]")) showBusy();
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

// Filing one table reloads the page, and must not clear what has been typed for another.
for (const form of all("details form[enctype]")) {
  const key = `${form.action} ${form.elements.form.value} ${form.elements.game.value}`;
  const fields = all("input[name^=lost], select", form);
  JSON.parse(sessionStorage.getItem(key))?.forEach((value, place) => {
    fields[place].value = value;
    form.closest("details").open = true;
  });
  form.addEventListener("input", () => sessionStorage.setItem(key, JSON.stringify(fields.map((field) => field.value))));
  form.addEventListener("submit", () => sessionStorage.removeItem(key));
}
document.querySelector("[data-failed]")?.scrollIntoView({ block: "center" });
