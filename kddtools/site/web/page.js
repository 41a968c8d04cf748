// A lesson, a homework or the front page; or one figure of it, inside another site's <iframe>.
import { Cues } from "./cues.js";
import { DeckPage } from "./deck-page.js";
import { download } from "./files.js";
import { setUpHomework } from "./homework.js";
import { Notebook } from "./notebook.js";
import { pinFigures } from "./pinning.js";
import { askPredicts } from "./predict.js";
import { say } from "./status.js";

const START_OVER =
  "Erase all that this browser holds of this page: your code, your text and your choices? " +
  "That cannot be undone. To keep a copy, cancel and press Download first.";
const link = () => new URLSearchParams(location.hash.slice(1));
const all = (selector) => [...document.querySelectorAll(selector)];
const embedded = link().has("embed");
document.body.classList.toggle("embedded", embedded);
const hasSlides = document.querySelector(".role-slide, .role-subslide");
const notebook = hasSlides ? new DeckPage() : new Notebook();

function followLink() {
  if (link().has("embed") !== embedded) return location.reload();
  if (!link().has("figure")) return;
  const figure = notebook.figures.get(link().get("figure"));
  if (figure?.kind !== "explorer") return say("This link is for a figure that the page lacks.");
  try {
    if (link().has("state")) figure.restore(JSON.parse(link().get("state")));
  } catch {
    figure.explain({ problem: "This link is cut short or damaged, so its settings are not used." });
  }
  if (embedded) embed(figure.element);
  else figure.element.scrollIntoView({ block: "center", behavior: "instant" });
}

/** A frame's height was chosen on another screen, so the figure shrinks if it has to. */
function embed(figure) {
  figure.classList.add("chosen");
  for (const part of [".cell", "main > *"]) figure.closest(part).classList.add("chosen-part");
  const room = () => innerHeight - document.getElementById("bar").offsetHeight - figure.offsetTop;
  const fit = () => (figure.style.scale = Math.min(1, room() / figure.offsetHeight));
  new ResizeObserver(fit).observe(figure);
  addEventListener("resize", fit);
}

if (embedded) {
  // A course page shows the lesson's own code, whatever this visitor has done to it elsewhere.
  const last = notebook.cells.findIndex((cell) => cell.figures.has(link().get("figure")));
  notebook.cells.length = last + 1;
  const whole = { href: location.pathname, target: "_blank", textContent: document.title };
  Object.assign(document.querySelector(".home"), whole);
} else {
  notebook.store.open();
  askPredicts(notebook.store, new Cues(notebook));
}
notebook.start();
addEventListener("hashchange", followLink);
// Even a font that is inside the page takes a moment, and would move the lines.
document.fonts.ready.then(() => {
  if (!embedded) pinFigures(notebook);
  followLink();
  document.body.classList.add("drawn");
});

for (const button of all("#download")) button.onclick = () => download(notebook);
if (notebook.setup.kind === "homework") setUpHomework(notebook);
for (const button of all(".start-over")) {
  button.onclick = () => {
    if (!confirm(START_OVER)) return;
    notebook.store.clear();
    location.reload();
  };
}
for (const entry of all("#contents a")) entry.onclick = () => entry.closest("nav").hidePopover();

// Paper cannot be unfolded, nor can its Play be pressed.
addEventListener("beforeprint", () => {
  const folded = all("main details:not([open], .fold)");
  for (const fold of folded) fold.open = true;
  const firstEdit = notebook.code.findIndex((cell) => cell.isEdited);
  const asBuilt = notebook.code.slice(0, firstEdit < 0 ? undefined : firstEdit);
  const unplayed = asBuilt
    .flatMap((cell) => [...cell.figures.values()])
    .filter((figure) => !figure.isOwn && figure.opening?.finished);
  for (const { view, opening } of unplayed) view.show(opening.finished);
  const undo = () => {
    for (const fold of folded) fold.open = false;
    for (const { view } of unplayed) view.refresh();
  };
  addEventListener("afterprint", undo, { once: true });
});
