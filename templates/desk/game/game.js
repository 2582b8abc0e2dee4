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

for (const select of all("select[data-corrects]")) select.addEventListener("change", () => select.form.submit());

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
