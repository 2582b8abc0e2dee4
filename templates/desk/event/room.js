// The organiser's view of the tables keeps itself up to date.
"use strict";

let shownTables = null;

setInterval(async () => {
  const reply = !document.hidden && (await fetch(location.href).catch(() => null));
  if (!reply?.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const state = (page) => ["#next", "#disputed", "#tables"].map((selector) => page.querySelector(selector));
  const words = state(fresh).map((part) => part.textContent).join();
  if (words !== shownTables) state(document).forEach((part, place) => part.replaceWith(state(fresh)[place].cloneNode(true)));
  shownTables = words;
}, 3000);
