// Showing the desk's pages inside this one. A page's address follows the #, so Back, reload and new tabs all work.

const [view, paper, paperBar, waiting] = ["#view", "body > #paper", "#paper-bar", "#waiting"].map((selector) => document.querySelector(selector));
const stores = { localStorage: smallStorage("localStorage"), sessionStorage: smallStorage("sessionStorage") };
const scriptsByUrl = new Map();
const textOf = (answer) => new TextDecoder().decode(answer.body);
const parsed = (answer) => new DOMParser().parseFromString(textOf(answer), "text/html");
let here = "/"; // the address of the page that is shown
let visit = new AbortController(); // ends when another is
let latest = 0;

// An address as the desk knows it, from a link, a script or the address bar.
function atTheDesk(address) {
  const inside = address.includes("#/") ? address.slice(address.indexOf("#/") + 1) : address;
  const { pathname, search, hash } = new URL(inside, DESK + here);
  return { url: pathname + search, part: hash };
}

const inTheBar = () => (location.hash.startsWith("#/") ? location.hash : "/");

function pointLinksHere() {
  for (const link of view.querySelectorAll("a[href]:not([href^='#/'])")) {
    const { url, part } = atTheDesk(link.getAttribute("href"));
    link.setAttribute("href", `#${url}${part}`);
  }
}
new MutationObserver(pointLinksHere).observe(view, { childList: true, subtree: true });

// What a page's scripts get in place of the window's own. Whatever they start ends with the visit.
function surroundings({ signal }) {
  const whileHere = (work) => () => signal.aborted || work();
  return {
    ...stores,
    location: { search: new URL(DESK + here).search, href: here, assign: go, reload: () => go(here, {}, scrollY) },
    addEventListener: (name, listener) => addEventListener(name, listener, { signal }),
    setTimeout: (work, delay) => setTimeout(whileHere(work), delay),
    setInterval(work, delay) {
      const timer = setInterval(work, delay);
      signal.addEventListener("abort", () => clearInterval(timer));
    },
    async fetch(address, options) {
      const { status, body } = await ask(atTheDesk(address).url, options, here);
      return signal.aborted ? new Promise(() => {}) : new Response(status === 204 ? null : body, { status });
    },
  };
}

async function scriptsOf(page) {
  const urls = [...page.querySelectorAll("script[src]")].map((script) => script.getAttribute("src"));
  for (const url of urls) if (!scriptsByUrl.has(url)) scriptsByUrl.set(url, textOf(await ask(url)));
  return urls.map((url) => scriptsByUrl.get(url)).join("\n");
}

function showPage(url, page, scripts) {
  visit.abort();
  visit = new AbortController();
  here = url;
  page.querySelectorAll("noscript").forEach((each) => each.remove());
  document.title = page.title;
  view.replaceChildren(...page.body.childNodes);
  pointLinksHere();
  scrollTo(0, 0);
  const given = surroundings(visit);
  new Function(...Object.keys(given), scripts)(...Object.values(given));
  // These come after the page's own listeners, which may have held a click or a form back.
  given.addEventListener("click", followLink);
  given.addEventListener("submit", sendForm);
}

// A document to print takes the place of the desk, with its own styles, until Back.
function showPaper(page) {
  const isShown = Boolean(page);
  if (isShown) paper.dataset.was = JSON.stringify([document.title, scrollY]);
  else if (paperBar.hidden) return;
  const [title, top] = isShown ? [page.title, 0] : JSON.parse(paper.dataset.was);
  document.getElementById("busy").hidden = true;
  layPaper(isShown ? [...page.querySelectorAll("head style"), ...page.body.childNodes] : []);
  document.title = title;
  scrollTo(0, top);
  if (isShown) return cutWhenFontsAreReady(paper);
}

function layPaper(nodes) {
  const isShown = nodes.length > 0;
  document.getElementById("desk-style").media = isShown ? "not all" : "all";
  document.getElementById("desk").hidden = isShown;
  paperBar.hidden = !isShown;
  paper.replaceChildren(...nodes);
}

function download({ body, type, file, url }) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([body], { type })), download: file });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  if (url === "/work") storage.hasUnkeptWork = false;
}

function showPart(part) {
  const element = part && document.getElementById(decodeURIComponent(part.slice(1)));
  if (!element) return;
  for (let panel = element.closest("details"); panel; panel = panel.parentElement.closest("details")) panel.open = true;
  element.scrollIntoView();
  element.focus();
}

function showFault(error) {
  document.getElementById("fault-words").textContent = String(error).slice(-600);
  document.getElementById("page-fault").hidden = false;
  waiting.hidden = true;
  scrollTo(0, 0);
}

// Ask for an address, and show, print or download what comes. With `top`, it is a page that the history already has.
async function go(address, options = {}, top = undefined) {
  const { url, part } = atTheDesk(address);
  const asked = ++latest;
  waiting.hidden = false;
  try {
    const answer = await ask(url, options, here);
    const page = answer.disposition === "attachment" ? null : parsed(answer);
    const scripts = page && (await scriptsOf(page));
    if (asked === latest) waiting.hidden = true;
    if (!page) return download(answer);
    if (asked !== latest) return;
    if (top === undefined) history.replaceState({ top: scrollY }, "");
    if (answer.disposition) {
      history.pushState({ isPaper: true }, "");
      return await showPaper(page);
    }
    showPaper(null);
    history[top === undefined && answer.url !== here ? "pushState" : "replaceState"](null, "", `#${answer.url}`);
    showPage(answer.url, page, scripts);
    if (top) scrollTo(0, top);
    showPart(part);
  } catch (error) {
    showFault(error);
  }
}

function followLink(event) {
  const link = event.target.closest("#view a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { url, part } = atTheDesk(link.href);
  if (part && url === here) showPart(part);
  else go(link.href);
}

function sendForm(event) {
  if (event.defaultPrevented) return;
  event.preventDefault();
  const { target: form, submitter } = event;
  const stated = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const fields = new FormData(form, submitter);
  const action = stated("action") ?? here;
  if (stated("method") === "post") go(action, { method: "POST", body: fields });
  else go(`${action.split("?")[0]}?${new URLSearchParams(fields)}`);
}

history.scrollRestoration = "manual";
addEventListener("popstate", ({ state }) => {
  if (state?.isPaper) history.back(); // a paper that has been closed is not kept
  else if (!paperBar.hidden && atTheDesk(inTheBar()).url === here) showPaper(null);
  else go(inTheBar(), {}, state?.top ?? 0);
});
document.getElementById("print").addEventListener("click", () => document.fonts.ready.then(() => print()));
addEventListener("beforeprint", () => cutIntoPages(paper));
document.getElementById("save-the-page").addEventListener("click", async () => download({ body: await ownFile(), type: "text/html", file: "tcs.html" }));
document.getElementById("close-paper").addEventListener("click", () => history.back());
// Until a page is shown, a file that is dropped must not take this one's place.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());

// A copy made by the browser's Save As comes with whatever was on the screen.
layPaper([]);
view.replaceChildren(document.getElementById("starting").content.cloneNode(true));
for (const id of ["not-kept", "page-fault", "not-whole", "waiting"]) document.getElementById(id).hidden = true;

const storageIsOpen = storage.open();
inTurn(async () => {
  if (document.readyState === "loading") await new Promise((resume) => addEventListener("DOMContentLoaded", resume));
  if (!isWhole()) {
    document.getElementById("desk").replaceChildren(Object.assign(document.getElementById("not-whole"), { hidden: false }));
    return false;
  }
  await Promise.all([storageIsOpen, startTheDesk()]);
  return true;
}).then((hasStarted) => hasStarted && go(inTheBar(), {}, 0), showFault);
