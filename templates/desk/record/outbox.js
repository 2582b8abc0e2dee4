// A player's taps on their way. Each stays in the browser's storage, under a key of its own, until the server has it
// on disk. The server knows a tap by its id, so sending one twice, or from two tabs, does no harm.
"use strict";

const outbox = (() => {
  const box = document.getElementById("outbox");
  const { owner, table, url, place, token, link } = box.dataset;
  const [MOST_AT_ONCE, PATIENCE] = [50, 10_000];
  const unstored = new Map(); // for a browser whose storage is full, or switched off
  let [sending, trouble] = [null, ""];

  const keyOf = (entry) => `tap ${owner} ${entry.tap.id}`;

  function entries() {
    let stored = [];
    try {
      stored = Object.entries(localStorage).filter(([key]) => key.startsWith(`tap ${owner} `));
    } catch {}
    return [...stored.map(([, text]) => JSON.parse(text)), ...unstored.values()].sort((a, b) => a.at - b.at);
  }

  function keep(entry) {
    forget(entry);
    try {
      localStorage.setItem(keyOf(entry), JSON.stringify(entry));
    } catch {
      unstored.set(keyOf(entry), entry);
    }
  }

  function forget(entry) {
    unstored.delete(keyOf(entry));
    try {
      localStorage.removeItem(keyOf(entry));
    } catch {}
  }

  const isWaiting = (entry) => entry.table === table && !entry.refused;
  const waiting = () => entries().filter(isWaiting);
  const notCounted = () => entries().filter((entry) => !isWaiting(entry));
  const paragraph = (text) => Object.assign(document.createElement("p"), { textContent: text });

  function show() {
    const [count, notice, refusals] = [waiting().length, box.querySelector("#waiting-taps"), box.querySelector("#not-counted")];
    const kept = unstored.size ? "Do not close this page: the browser will not store them." : "They are kept here, and will be sent.";
    notice.hidden = !trouble;
    notice.firstElementChild.textContent = count ? `${trouble} ${count === 1 ? "1 tap is" : `${count} taps are`} waiting. ${kept}` : trouble;
    const why = (entry) => entry.refused ?? `It was for ${entry.place}, where you are no longer playing. Show it to the organiser.`;
    const lines = notCounted().map((entry) => `Not counted: ${entry.words}. ${why(entry)}`);
    if (refusals.firstElementChild.textContent !== lines.join("")) {
      refusals.firstElementChild.replaceChildren(...lines.map(paragraph));
      refusals.hidden = !lines.length;
      if (lines.length) refusals.scrollIntoView({ block: "center" });
    }
    api.onChange();
  }

  // A request that gives up in time. A failure is shown, and gives null.
  async function ask(address, options = {}) {
    const timer = new AbortController();
    setTimeout(() => timer.abort(), options.patience ?? PATIENCE);
    const headers = { "X-CSRFToken": token, Accept: "application/json", ...options.headers };
    let answer = null;
    try {
      const reply = await fetch(address, { ...options, headers, signal: timer.signal });
      answer = { status: reply.status, text: await reply.text() };
      trouble = [404, 429, 500, 503].includes(reply.status) ? JSON.parse(answer.text).error : "";
    } catch {
      trouble = link ? "The room is not answering. Check the Wi-Fi." : "The desk is not answering. Start it again.";
    }
    show();
    return trouble ? null : answer;
  }

  async function send() {
    for (let batch; (batch = waiting().slice(0, MOST_AT_ONCE)).length; ) {
      const body = JSON.stringify({ taps: batch.map((entry) => entry.tap) });
      const answer = await ask(`${url}?${api.query}`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
      if (answer?.status === 409) return location.reload();
      if (!answer) {
        await new Promise((resume) => setTimeout(resume, 1500));
        continue;
      }
      const state = JSON.parse(answer.text);
      for (const entry of batch) {
        const refused = state.error ?? state.refused[entry.tap.id];
        if (refused) keep({ ...entry, refused });
        else forget(entry);
      }
      if (!state.error) api.onState(state);
      show();
    }
  }

  const flush = () => (sending ??= send().finally(() => (sending = null)));

  function add(tap, words) {
    const id = [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("-");
    keep({ at: Math.max(Date.now(), (entries().at(-1)?.at ?? 0) + 1), table, place, words, tap: { id, ...tap } });
    show();
    return flush();
  }

  // A browser keeps what it stores for one address. So the waiting taps travel to a new one after the link's #.
  box.querySelector("#move")?.addEventListener("submit", (event) => {
    event.preventDefault();
    const address = event.target.elements.address.value.trim().replace(/^http:\/\/|\/.*$/gi, "");
    location.assign(`http://${address.includes(":") ? address : `${address}:${location.port}`}${link}#taps=${encodeURIComponent(JSON.stringify(waiting()))}`);
  });
  if (link && location.hash.startsWith("#taps=")) {
    JSON.parse(decodeURIComponent(location.hash.slice("#taps=".length))).forEach(keep);
    history.replaceState(null, "", location.pathname);
  }

  box.querySelector("#not-counted button").addEventListener("click", () => {
    notCounted().forEach(forget);
    show();
  });
  addEventListener("storage", show);
  addEventListener("beforeunload", (event) => unstored.size && event.preventDefault());
  setInterval(flush, 2000); // for taps that another tab has left
  setTimeout(() => (show(), flush()));

  const api = { add, ask, waiting, paragraph, url, query: "", onChange() {}, onState() {} };
  return api;
})();
