// Cuts a paper into pages, and gives each its foot: what the paper is, ILLEGAL FLEET, and the page's number.
// Browsers cannot be left to do that. WebKit and Firefox have no margin boxes, Chromium's cannot repeat words from the
// page, and WebKit does not repeat a table's headings.

// WebKit rounds a line's height down to whole pixels, but not a block's. So each line of a picture's words gets a block.
function spaceLinesExactly(root) {
  for (const words of root.querySelectorAll(".w[style*=line-height]:not(:has(div))")) {
    const lines = words.textContent.split("\n").map((line) => Object.assign(document.createElement("div"), { textContent: line }));
    lines.forEach((line) => (line.style.height = words.style.lineHeight));
    words.replaceChildren(...lines);
  }
}

function cutIntoPages(root) {
  spaceLinesExactly(root);
  // Sheets of counters have no running words, and are whole pages already.
  if (root.querySelector(".cut-page") || !root.querySelector(".running")) return;
  const STACKED = /^(none|block|list-item|table|table-(row|(row|header|column)-group))$/;
  const startsAPage = [...root.querySelectorAll(".sheet, .new-page")].filter((each) => getComputedStyle(each).breakBefore === "page");
  let pages; // of the paper that is being cut
  let open; // the last page's body, and then each element in it that is still being filled

  const element = (name, className, ...children) => {
    const made = Object.assign(document.createElement(name), { className });
    made.append(...children);
    return made;
  };
  const isBlank = (node) => node.nodeType === Node.COMMENT_NODE || (node.nodeType === Node.TEXT_NODE && !node.data.trim());
  const isHeading = (node) => ["THEAD", "COLGROUP"].includes(node.nodeName);
  const isEmpty = (holder) => [...holder.childNodes].every(isHeading);
  const staysWithTheNext = (node) => node instanceof Element && (node.matches(".running, .illegal-fleet") || getComputedStyle(node).breakAfter === "avoid");

  function isStacked(node) {
    const style = node instanceof Element && getComputedStyle(node);
    return style && STACKED.test(style.display) && style.position !== "absolute";
  }

  function canBeCut(node) {
    const children = [...node.childNodes].filter((child) => !isBlank(child));
    return children.length > 0 && children.every(isStacked);
  }

  function newPage() {
    const page = element("div", "cut-page", element("div", "cut-room"), element("div", "cut-body"));
    root.append(page);
    pages.push(page);
    return page.lastChild;
  }

  function overflows() {
    const [room, body] = [...pages.at(-1).children].map((each) => each.getBoundingClientRect());
    return body.bottom > room.bottom;
  }

  // Go on to a new page, with a copy of each open element, and with any title that would be left last on the old one.
  function turnThePage() {
    const copies = open.map((old, depth) => (depth ? old.cloneNode() : newPage()));
    let isAtTheEnd = true;
    for (let depth = open.length - 1; depth >= 0; depth--) {
      const [old, copy] = [open[depth], copies[depth]];
      while (isAtTheEnd && staysWithTheNext(old.lastChild)) copy.prepend(old.lastChild);
      copy.prepend(...[...old.children].filter(isHeading).map((heading) => heading.cloneNode(true)));
      if (copies[depth + 1]) copy.append(copies[depth + 1]);
      isAtTheEnd &&= isEmpty(old);
      if (isAtTheEnd) (depth ? old : pages.splice(-2, 1)[0]).remove();
    }
    open = copies;
  }

  function placeInParts(node) {
    const parts = [...node.childNodes].filter((child) => !isHeading(child));
    parts.forEach((part) => part.remove());
    open.push(node);
    parts.forEach(place);
    open.pop();
  }

  function place(node) {
    if (isBlank(node)) return;
    if (startsAPage.includes(node)) turnThePage();
    open.at(-1).append(node);
    if (startsAPage.some((each) => each !== node && node.contains(each))) return placeInParts(node);
    if (!overflows()) return;
    if (canBeCut(node) && getComputedStyle(node).breakInside !== "avoid") return placeInParts(node);
    node.remove();
    turnThePage();
    open.at(-1).append(node);
    if (overflows() && canBeCut(node)) placeInParts(node);
  }

  function addFeet() {
    const isIllegal = pages.some((page) => page.querySelector(".illegal-fleet, .stamp:not(.legal)"));
    let words = "";
    pages.forEach((page, index) => {
      words = page.querySelector(".running")?.textContent ?? words;
      const alert = isIllegal ? [element("b", "", "ILLEGAL FLEET")] : [];
      page.append(element("div", "cut-foot", element("span", "", words), ...alert, `Page ${index + 1} of ${pages.length}`));
    });
  }

  // One file may hold many papers, and each has its own numbers and its own verdict.
  const papers = [[]];
  for (const node of [...root.childNodes]) {
    if (["META", "TITLE", "STYLE", "SCRIPT"].includes(node.nodeName)) continue;
    node.remove();
    if (node.className === "next-paper") papers.push([]);
    else papers.at(-1).push(node);
  }
  root.querySelectorAll("style.once-cut").forEach((style) => style.removeAttribute("media"));
  for (const nodes of papers) {
    pages = [];
    open = [newPage()];
    nodes.forEach(place);
    addFeet();
  }
}

// Words cannot be measured until their fonts are there.
async function cutWhenFontsAreReady(root) {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  cutIntoPages(root);
}
