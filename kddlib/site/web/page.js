// A lesson, a homework or the front page; or one figure of it, inside another site's <iframe>.
import { download, open, runAll } from "./files.js";
import { Notebook } from "./notebook.js";
import { say } from "./status.js";

const link = () => new URLSearchParams(location.hash.slice(1));
const embedded = link().has("embed");
document.body.classList.toggle("embedded", embedded);
const notebook = new Notebook();

function followLink() {
  if (link().has("embed") !== embedded) return location.reload();
  if (!link().has("figure")) return;
  const figure = notebook.figures.get(link().get("figure"));
  if (figure?.kind !== "explorer") return say("This link is for a figure that the page lacks.");
  if (embedded) figure.element.classList.add("chosen");
  else figure.element.scrollIntoView({ block: "center", behavior: "instant" });
  try {
    if (link().has("state")) figure.restore(JSON.parse(link().get("state")));
  } catch {
    figure.remark.textContent = "This link is cut short or damaged, so its settings are not used.";
  }
}

if (embedded) {
  // A course page shows the lesson's own code, whatever this visitor has done to it elsewhere.
  const last = notebook.cells.findIndex((cell) => cell.figures.has(link().get("figure")));
  notebook.cells.length = last + 1;
  const whole = { href: location.pathname, target: "_blank", textContent: document.title };
  Object.assign(document.querySelector(".home"), whole);
} else {
  notebook.store.open();
}
notebook.start();
addEventListener("hashchange", followLink);
// Even a font that is inside the page takes a moment, and would move the lines.
document.fonts.ready.then(() => {
  followLink();
  document.body.classList.add("drawn");
});

const picker = document.getElementById("picker");
const actions = {
  download: () => download(notebook),
  open: () => picker.click(),
  "run-all": () => runAll(notebook),
};
for (const [id, action] of Object.entries(actions)) {
  document.getElementById(id)?.addEventListener("click", action);
}
picker?.addEventListener("change", async () => {
  if (picker.files.length) await open(notebook, picker.files[0]);
  // Otherwise the same file could not be chosen twice.
  picker.value = "";
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("main details:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), {
    once: true,
  });
});
