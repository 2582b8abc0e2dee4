// Typed results that the log has not taken. Each is kept until it is taken or discarded, and never looks like the log.
"use strict";

const neverSent = document.getElementById("never-sent");
const prefix = `typed ${neverSent.dataset.game} `;
const keysOnPage = new Set();

// A line that is sent may be refused, or find the desk stopped. It is forgotten only when the desk says it was taken.
const address = new URL(location);
if (address.searchParams.has("taken")) {
  sessionStorage.removeItem(sessionStorage.getItem("line sent"));
  address.searchParams.delete("taken");
  history.replaceState(null, "", address);
}
sessionStorage.removeItem("line sent");

function keyOf(holder) {
  keysOnPage.add(prefix + holder.dataset.keeps);
  return prefix + holder.dataset.keeps;
}

function keep(key, text) {
  if (text.trim()) sessionStorage.setItem(key, text);
  else sessionStorage.removeItem(key);
}

for (const box of all("input[data-keeps]")) {
  const key = keyOf(box);
  box.value ||= sessionStorage.getItem(key) ?? "";
  keep(key, box.value);
  box.addEventListener("input", () => keep(key, box.value));
  box.form.addEventListener("submit", () => sessionStorage.setItem("line sent", key));
}

for (const logged of all(".logged")) {
  const key = keyOf(logged);
  const [line, edit] = all("input[name=text]", logged);
  const [mark, editRow] = [logged.querySelector("[data-unsent]"), logged.querySelector("[data-edit]")];
  edit.value ||= sessionStorage.getItem(key) ?? "";
  editRow.hidden = !edit.value;
  keep(key, edit.value);
  const remember = () => {
    mark.hidden = line.value === line.defaultValue;
    keep(key, mark.hidden ? edit.value : line.value);
  };
  logged.addEventListener("input", remember);
  logged.addEventListener("submit", (event) => {
    // Changing only a choice leaves the edit waiting.
    const sendsText = event.target === edit.form || !mark.hidden || event.submitter?.name === "remove";
    if (sendsText) sessionStorage.setItem("line sent", key);
  });
  logged.querySelector("[data-discards]").addEventListener("click", () => {
    edit.value = "";
    editRow.hidden = true;
    remember();
  });
}

// Whatever has no box here: its turn has ended, or is on another page, or its line has changed in another tab.
for (const key of Object.keys(sessionStorage).sort()) {
  if (!key.startsWith(prefix) || keysOnPage.has(key)) continue;
  const [row, button] = [document.createElement("p"), document.createElement("button")];
  const turn = key.slice(prefix.length).split(" ")[0];
  Object.assign(button, { type: "button", className: "small", textContent: "Discard it" });
  button.addEventListener("click", () => {
    sessionStorage.removeItem(key);
    row.remove();
    neverSent.hidden = !neverSent.children.length;
  });
  row.append(`Typed for turn ${turn}, and not in its log: ${sessionStorage.getItem(key)} `, button);
  neverSent.append(row);
  neverSent.hidden = false;
}

// A turn does not end while anything in its boxes is waiting.
for (const button of all("[data-ends-turn]")) {
  button.form.addEventListener("submit", (event) => {
    const waiting = all(".call input[name=text], .logged input[name=text]").find((input) => {
      return input.value.trim() !== ("corrects" in input.dataset ? input.defaultValue : "");
    });
    if (!waiting) return;
    event.preventDefault();
    const other = waiting.closest("[data-edit]") ? "discard it" : "corrects" in waiting.dataset ? "undo it" : "clear it";
    waiting.setCustomValidity(`Press Enter to put this in the log, or ${other}.`);
    waiting.reportValidity();
    waiting.setCustomValidity("");
  });
}
