// Requests to the desk, which go to the worker one at a time.

const DESK = "http://localhost"; // what the desk takes its own address to be; nothing is ever sent there
let worker;
let queue = Promise.resolve();

function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

const call = (name, argument) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.fault ? reject(new Error(data.fault)) : resolve(data.answer));
    worker.onerror = (event) => reject(new Error(event.message ?? "The worker did not start."));
    worker.postMessage([name, argument]);
  });

async function startTheDesk() {
  // The parts stay in the page, so that a copy made by the browser's Save As has them too.
  const packed = Object.fromEntries(packedParts().map((part) => [part.dataset.packed, part.textContent]));
  // A page from a disk may not start a module from a blob: address, but may from a data: one.
  worker = new Worker(`data:text/javascript,${encodeURIComponent(document.getElementById("worker").textContent)}`, { type: "module" });
  await call("start", packed);
}

// The desk's answer, once all that it changed has been saved. If another tab saved first, it is asked again.
function ask(url, { method = "GET", headers = {}, body } = {}, from = "/") {
  const sent = new Response(body);
  headers = { ...Object.fromEntries(body instanceof FormData ? sent.headers : []), ...headers, Referer: DESK + from };
  return inTurn(async () => {
    const request = { method, url, headers, body: new Uint8Array(await sent.arrayBuffer()) };
    for (let afresh = false; ; afresh = true) {
      if (afresh) storage.known = 0;
      const news = await storage.news();
      const answer = await call("answer", { ...request, news, afresh: afresh && Boolean(storage.database) });
      if (await storage.save(answer.changes)) return answer;
    }
  });
}
