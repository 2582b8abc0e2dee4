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

// Orders are secret, so the browser keeps no copy of them. It asks before it leaves any that have not been given.
const orders = document.getElementById("orders");
if (orders) {
  let isUnsent = Boolean(orders.querySelector("[data-refused]"));
  orders.addEventListener("input", () => (isUnsent = true));
  orders.addEventListener("submit", () => (isUnsent = false));
  orders.querySelector("[data-discards]").addEventListener("click", () => (isUnsent = false));
  addEventListener("beforeunload", (event) => isUnsent && event.preventDefault());
}
