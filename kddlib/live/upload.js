// Sends a chosen file to the kernel in pieces that fit a websocket message.
const PIECE_BYTES = 2 ** 20;

function render({ model, el }) {
  const host = Object.assign(document.createElement("div"), { className: "kdd-live" });
  const root = el.appendChild(host).attachShadow({ mode: "open" });
  root.innerHTML = `<div style="font-size: 15px; color: var(--jp-content-font-color1, inherit)">
    <label>Your file (CSV, TSV, text or xlsx): <input type="file" style="font: inherit"></label>
    <p role="status" style="white-space: pre-wrap; overflow-wrap: anywhere"></p></div>`;
  const [input, status] = root.querySelectorAll("input, p");
  const report = () => (status.textContent = model.get("message"));
  const megabytes = (bytes) => `${Math.ceil(bytes / 1e5) / 10} MB`;

  // Without this, choosing the same file again after fixing it would do nothing.
  input.onclick = () => (input.value = "");
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const { name, size } = file;
    const limit = model.get("max_bytes");
    if (size > limit) {
      status.textContent =
        `${name} is ${megabytes(size)}, and the limit is ${megabytes(limit)}. ` +
        "Save fewer rows or columns, and choose it again.";
      return;
    }
    status.textContent = `Reading ${name}. If nothing follows, run this cell again.`;
    const content = await file.arrayBuffer();
    for (let start = 0, last = false; !last; start += PIECE_BYTES) {
      last = start + PIECE_BYTES >= size;
      model.send({ name, size, start, last }, undefined, [content.slice(start, start + PIECE_BYTES)]);
    }
  };
  model.on("msg:custom", ({ last }) => last && report());
  model.on("change:message", report);
  report();
}

export default { render };
