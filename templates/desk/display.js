// The projector's page: it refreshes itself, counts down, and slowly scrolls whatever does not fit.
"use strict";

const main = document.querySelector("main");
const started = Date.now();
let fetchedAt = started;

function tick() {
  const clock = document.getElementById("clock");
  if (clock) {
    const left = Math.ceil(clock.dataset.left - (Date.now() - fetchedAt) / 1000);
    const wait = left - clock.dataset.length;
    const hours = (s) => `${Math.floor(s / 3600)}:${new Date(s * 1000).toISOString().slice(14, 19)}`;
    const time = (s) => (s >= 2 * 86400 ? `${Math.floor(s / 86400)} days` : hours(s));
    clock.textContent = wait > 0 ? `Starts in ${time(wait)}` : left > 0 ? time(left) : "Time";
    clock.classList.toggle("red", left < 600);
  }
  for (const column of all(".scrolls")) {
    const [hidden, pause] = [column.scrollHeight - column.clientHeight, 300];
    column.scrollTop = (((Date.now() - started) / 30) % (hidden + 2 * pause)) - pause;
  }
}

async function refresh() {
  const reply = await fetch(`${location.pathname}?part`).catch(() => null);
  if (document.body.classList.toggle("stale", !reply?.ok)) return;
  main.innerHTML = await reply.text();
  fetchedAt = Date.now();
  tick();
}

tick();
setInterval(tick, 50);
setInterval(refresh, 4000);
