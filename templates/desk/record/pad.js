// A fleet's record: picking hulls, and the pad of results. The server applies every rule, and this shows its answer.
"use strict";

(() => {
  const record = document.getElementById("record");
  const part = (id) => record.querySelector(`#${id}`);
  const every = (selector, within = record) => [...within.querySelectorAll(selector)];
  const made = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const button = (words, onclick, properties) => made("button", { type: "button", onclick, ...properties }, words);
  let state = JSON.parse(record.dataset.state);
  let [ship, hulls] = ["", []]; // those that are picked
  let listed = "";

  function ranges(numbers) {
    const runs = [];
    for (const number of [...numbers].sort((a, b) => a - b)) {
      if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
      else runs.push([number, number]);
    }
    return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(", ");
  }

  const lookOf = (name, hull) => state.looks.find((look) => look.ship === name && look.hulls.includes(hull));
  const isWaitedFor = (name, hull) => outbox.waiting().some(({ tap }) => tap.kind === "undo" || (tap.ship === name && tap.hulls.includes(hull)));

  // Each tap as its id, its words and the id of any undo, with those that are waiting after those that are saved.
  function history() {
    const waiting = outbox.waiting();
    const rows = state.taps.map(([id, words, undo]) => ({ id, words, undo }));
    for (const { tap, words } of waiting) {
      if (tap.kind !== "undo" && !rows.some((row) => row.id === tap.id)) rows.push({ id: tap.id, words, tap, isWaiting: true });
      for (const row of tap.kind === "undo" ? rows : []) {
        if (row.id === tap.what) Object.assign(row, { undo: tap.id, isWaiting: true });
        else if (row.undo === tap.what) Object.assign(row, { undo: null, isWaiting: true });
      }
    }
    return rows;
  }

  const turn = () => Math.max(state.turn, ...history().map((row) => (row.tap?.kind === "turn" && !row.undo ? row.tap.what : 0)));
  const toggle = (row) => outbox.add({ kind: "undo", what: row.undo ?? row.id }, `${row.undo ? "Putting back" : "Undoing"} "${row.words}"`);

  function showTaps() {
    const [rows, count] = [history(), outbox.waiting().length];
    part("saved").textContent = count ? `${count} waiting` : "Saved";
    part("saved").className = count ? "red" : "faint";
    part("percent").textContent = state.percent;
    part("next-turn").textContent = `Begin turn ${turn() + 1}`;
    const last = rows.findLast((row) => !row.undo);
    Object.assign(part("undo"), { disabled: !last, onclick: () => toggle(last) });
    part("every-tap").hidden = state.tap_count <= state.taps.length;
    // A list that was made again under a finger would lose the tap.
    if (listed === (listed = JSON.stringify(rows))) return;
    const item = (row) => {
      const verb = row.undo ? "Put back" : "Undo";
      return made("li", {}, made(row.undo ? "s" : "span", {}, row.words, row.isWaiting ? " (waiting)" : ""), button(verb, () => toggle(row), { ariaLabel: `${verb}: ${row.words}` }));
    };
    part("taps").replaceChildren(...rows.reverse().map(item));
    showPicked();
  }

  function showHulls() {
    for (const section of every("[data-ship]")) {
      const [chips, alike] = [every(".chips button", section), new Map()];
      for (const look of state.looks.filter((each) => each.ship === section.dataset.ship)) {
        look.hulls.forEach((hull) => (chips[hull - 1].className = `stack ${look.condition} ${look.is_engaged ? "engaged" : ""}`));
        alike.set(look.words, [...(alike.get(look.words) ?? []), ...look.hulls]);
      }
      const lines = [...alike].map(([words, numbers]) => made("p", {}, made("b", {}, ranges(numbers)), `: ${words}.`));
      section.querySelector("details div").replaceChildren(...lines);
    }
    part("record-warnings").replaceChildren(...state.warnings.map((text) => made("p", { className: "notice warning" }, text)));
    part("steps").replaceChildren(...state.steps.map((cells) => made("tr", {}, ...cells.map((cell, place) => made("td", { className: place === 2 ? "n" : "" }, cell)))));
    showTaps();
    showPicked();
  }

  function showPicked() {
    for (const section of every("[data-ship]")) {
      for (const chip of every(".chips button", section)) chip.ariaPressed = section.dataset.ship === ship && hulls.includes(Number(chip.value));
    }
    const [looks, last] = [new Set(hulls.map((hull) => lookOf(ship, hull)?.words)), history().findLast((row) => !row.undo)];
    const about = !hulls.length ? "" : looks.size === 1 ? `: ${[...looks][0] ?? ""}.` : ": they are not alike.";
    const title = made("b", {}, hulls.length ? `${ship} ${ranges(hulls)}` : "Pick a hull, and then the result.");
    part("picked").replaceChildren(made("span", {}, title, about), made("i", {}, last ? `Last: ${last.words}` : ""));
  }

  function open(name) {
    for (const pad of every("[data-pad]")) pad.hidden = pad.dataset.pad !== name || !hulls.length;
  }

  function pick(name, numbers, isAdded) {
    const kept = isAdded && name === ship ? hulls : [];
    const wasPicked = name === ship && numbers.every((hull) => hulls.includes(hull)) && (isAdded || hulls.length === numbers.length);
    [ship, hulls] = [name, wasPicked && (isAdded || numbers.length > 1) ? kept.filter((hull) => !numbers.includes(hull)) : [...new Set([...kept, ...numbers])]];
    showPicked();
    open("results");
  }

  function tap(kind, what, system = "") {
    outbox.add({ kind, what, ship, hulls, system }, `${ship} ${ranges(hulls)}: ${what}${system && ` on ${system.toLowerCase()}`}`);
    open("results");
  }

  function offer(question, choices) {
    const back = button("Back", () => open("results"), { className: "main" });
    record.querySelector("[data-pad=choice]").replaceChildren(made("p", {}, question), ...choices.map(([words, act]) => button(words, act)), back);
    open("choice");
  }

  // While a hull has a tap waiting, what the level spread now allows is not known, so all that it has is offered.
  function tapResult(what, needs) {
    const looks = hulls.map((hull) => lookOf(ship, hull)).filter(Boolean);
    const isKnown = !hulls.some((hull) => isWaitedFor(ship, hull));
    if (needs === "table" && looks.some((look) => look.is_fib)) {
      const tables = [["Radiation", () => tap("result", `${what} radiation`)], ["Interior explosion", () => tap("result", what)]];
      return offer(`A fib computer ignores radiation. Which table gave ${what}?`, tables);
    }
    if (!needs || needs === "table") return tap("result", what);
    const lists = looks.map((look) => look[isKnown || needs.startsWith("any") || needs === "repair" ? needs : `any ${needs}`]);
    const systems = (lists[0] ?? []).filter((system) => lists.every((list) => list.includes(system)));
    const choices = systems.map((system) => [system, () => tap("result", what, system)]);
    if (needs === "repair") return offer(choices.length ? "What was repaired?" : "Nothing is damaged.", choices);
    if (lists.every((list) => list.length <= 1)) return tap("result", what, isKnown && systems.length ? systems[0] : "");
    offer(`The firer chooses where ${what} falls.`, [...choices, ["Let tcs choose", () => tap("result", what)]]);
  }

  record.addEventListener("click", (event) => {
    const pressed = event.target.closest("button");
    if (!pressed) return;
    const [section, { result, needs, position, opens }] = [pressed.closest("[data-ship]"), pressed.dataset];
    if (section) {
      const numbers = pressed.value ? [Number(pressed.value)] : every(".chips button", section).map((chip) => Number(chip.value));
      pick(section.dataset.ship, numbers, part("several").ariaPressed === "true");
      pressed.scrollIntoView({ block: "nearest" });
    }
    if (result) tapResult(result, needs);
    if (position) tap("position", position);
    if (opens) open(opens);
  });
  part("several").addEventListener("click", ({ target }) => (target.ariaPressed = target.ariaPressed !== "true"));
  part("next-turn").addEventListener("click", () => outbox.add({ kind: "turn", what: String(turn() + 1) }, `Turn ${turn() + 1} begins`));
  part("every-tap").addEventListener("click", () => refresh((outbox.query = "every")));

  function takeUp(fresh) {
    if (fresh.version < state.version) return;
    state = fresh;
    showHulls();
  }

  // Another device, or the organiser, may have added to the record.
  async function refresh(query = `${outbox.query}&version=${state.version}`) {
    if (outbox.waiting().length) return;
    const answer = await outbox.ask(`${outbox.url}?${query}`);
    if (answer?.status === 409) location.reload();
    if (answer?.status === 200) takeUp(JSON.parse(answer.text));
  }

  Object.assign(outbox, { onChange: showTaps, onState: takeUp });
  setInterval(() => document.hidden || refresh(), 3000);
  addEventListener("visibilitychange", () => refresh());
  showHulls();
})();
