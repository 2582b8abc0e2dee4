// A game's pages: the clock, and help with typing results.
"use strict";

const shownAt = Date.now();

function showClocks() {
  for (const clock of all("[data-countdown]")) {
    const left = Math.ceil(clock.dataset.countdown - (Date.now() - shownAt) / 1000);
    clock.textContent = left > 0 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")} left` : "Time";
    clock.classList.toggle("red", left < 60);
  }
}
showClocks();
setInterval(showClocks, 250);

// After each comma, the list offers the line so far with each result that can follow.
for (const input of all("[data-completes]")) {
  const calls = JSON.parse(input.list.dataset.calls);
  input.addEventListener("input", () => {
    const before = input.value.slice(0, input.value.lastIndexOf(",") + 1);
    if (before === input.dataset.before) return;
    input.dataset.before = before;
    input.list.replaceChildren(...(before ? calls.map((call) => new Option(`${before} ${call}`)) : []));
  });
}

for (const select of all("select[data-corrects]")) select.addEventListener("change", () => select.form.requestSubmit());

// Sending one line reloads the page, so what is in the other boxes is kept. A line that is refused comes back itself.
for (const input of all("input[data-keeps]")) {
  const key = `typed ${input.dataset.keeps}`;
  input.value = sessionStorage.getItem(key) ?? input.value;
  const remember = () => sessionStorage.setItem(key, input.value);
  if (input.value !== (input.form.elements.was?.value ?? "")) remember();
  input.addEventListener("input", remember);
  input.form.addEventListener("submit", () => sessionStorage.removeItem(key));
}

const lookUp = document.getElementById("look-up");
if (lookUp) {
  const selects = all("select", lookUp);
  const keyOf = (select) => `${select.name} ${lookUp.dataset.keeps}`;
  let latest = 0;
  const show = async () => {
    const asked = ++latest;
    selects.forEach((select) => sessionStorage.setItem(keyOf(select), select.value));
    const picked = new URLSearchParams(selects.map((select) => [select.name, select.value]));
    const reply = selects.every((select) => select.value) && (await fetch(`${lookUp.dataset.url}?${picked}`));
    const html = reply?.ok ? await reply.text() : "";
    if (asked === latest) document.getElementById("throws").innerHTML = html;
  };
  selects.forEach((select) => (select.value = sessionStorage.getItem(keyOf(select)) ?? ""));
  lookUp.addEventListener("change", show);
  for (const button of all("[data-picks]")) {
    button.addEventListener("click", () => {
      selects.find((select) => select.name === button.dataset.picks).value = button.value;
      if (selects.every((select) => select.value)) lookUp.scrollIntoView({ block: "nearest" });
      show();
    });
  }
  show();
}

// What has been typed and not added must not be lost by ending the turn.
document.querySelector("form[action$='/do/turn']")?.addEventListener("submit", (event) => {
  const waiting = all("input[data-completes], input[data-corrects]").find((input) => {
    return input.value.trim() !== ("corrects" in input.dataset ? input.form.elements.was.value : "");
  });
  if (!waiting) return;
  event.preventDefault();
  waiting.setCustomValidity("Press Enter to put this in the log, or clear it.");
  waiting.reportValidity();
  waiting.setCustomValidity("");
});
