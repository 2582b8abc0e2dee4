// The worker, where Python runs so that the tab never freezes. Each message is a call, and gets one answer.
let pyodide, tab;

// WebKit lets this worker read no Blob, so there is none here.
async function unpacked(text) {
  const packed = Uint8Array.fromBase64?.(text) ?? Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

const asModule = (bytes) => import(`data:text/javascript;charset=utf-8,${encodeURIComponent(new TextDecoder().decode(bytes))}`);

const calls = {
  async start(packed) {
    const files = Object.fromEntries(Object.entries(packed).map(([name, text]) => [name, unpacked(text)]));
    // Pyodide fetches its own files, and is given them from here.
    self.fetch = async (url) => new Response(await files[String(url).split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
    const [loader, runtime] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map((name) => files[name].then(asModule)));
    pyodide = await loader.loadPyodide({ indexURL: "file:///", createPyodideModule: runtime.default });
    pyodide.FS.writeFile("/tcs.zip", new Uint8Array(await files["tcs.zip.zst"]), { canOwn: true });
    self.fetch = null;
    tab = pyodide.runPython(`
import gc, sys, zipfile
from compression import zstd
from pathlib import Path
gc.disable()
Path("/tcs.zip").write_bytes(zstd.decompress(Path("/tcs.zip").read_bytes()))
sys.path.insert(0, "/tcs.zip")
with zipfile.ZipFile("/tcs.zip") as archive:
    archive.extractall("/", [name for name in archive.namelist() if name.startswith("bytecode/")])
from tcs.page.tab import Tab
gc.freeze()
gc.enable()
Tab(Path("/desk"), Path("/bytecode"))`);
  },

  answer({ method, url, headers, body, news, afresh }) {
    const given = pyodide.toPy([news.map(([name, data, written]) => [name, data ?? undefined, written]), headers, body]);
    const [changes, headersGiven, bodyGiven] = given;
    try {
      if (news.length || afresh) tab.take.callKwargs(changes, { afresh });
      const answer = tab.answer(method, url, headersGiven, bodyGiven);
      const copy = answer.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
      answer.destroy();
      return copy;
    } finally {
      [given, changes, headersGiven, bodyGiven].forEach((each) => each.destroy());
    }
  },
};

self.onmessage = async ({ data: [call, argument] }) => {
  try {
    postMessage({ answer: await calls[call](argument) });
  } catch (error) {
    postMessage({ fault: String(error) });
  }
};
