// This page's own file. A page cannot read that, so it carries its first part packed, like the rest.

const packedParts = () => [...document.querySelectorAll("script[data-packed]")];

function isWhole() {
  const parts = packedParts();
  return parts.at(-1)?.dataset.packed === "shell.html" && parts.every((part) => part.textContent.length === Number(part.dataset.length));
}

// The file as it was built, with nothing of what has been shown or stored since. tcs/page/bundle.py joins it likewise.
async function ownFile() {
  const parts = packedParts();
  const packed = Uint8Array.from(atob(parts.at(-1).textContent), (letter) => letter.charCodeAt(0));
  const shell = await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const line = ({ dataset, textContent }) => `<script type="text/plain" data-packed="${dataset.packed}" data-length="${dataset.length}">${textContent}<\/script>\n`;
  return new Blob([shell, ...parts.map(line)]);
}
