// A notebook as slides that a clicker alone can give.
import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import { Notebook } from "./notebook.js";

const notebook = new Notebook();
const deck = new Reveal({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  center: false,
  controls: matchMedia("(pointer: coarse)").matches,
  transition: "none",
  hash: true,
  // The speaker's view counts from 0 when it opens its copies of the deck.
  hashOneBasedIndex: !location.search.includes("receiver"),
  slideNumber: "c/t",
  scrollActivationWidth: null,
  // A slide that is out of the layout has no width to draw its figure at.
  viewDistance: 1000,
  mobileViewDistance: 1000,
  // Escape is half of a clicker's start button, and must not open the overview.
  keyboard: { 27: null },
  plugins: [Notes],
});

/** The experiments that have been run, each with the states that it found the figures in. */
let done = [];

/** Undo each experiment that is now ahead, then run each that has been passed. */
async function catchUp() {
  const isPassed = ({ element }) =>
    element.closest("section.past") || element.matches("section.present .visible");
  while (done.length && !isPassed(done.at(-1).cell)) {
    const { cell, before } = done.pop();
    await notebook.execute(cell, "experiment", "");
    for (const [figure, state] of before) await figure.restore(state);
  }
  const experiments = notebook.cells.filter((cell) => cell.given.experiment);
  for (const cell of experiments.slice(done.length).filter(isPassed)) {
    const figures = [...notebook.figures.values()].filter((figure) => figure.state);
    const states = figures.map((figure) => [figure, figure.state]);
    notebook.reached.clear();
    await notebook.execute(cell);
    done.push({ cell, before: states.filter(([figure]) => notebook.reached.has(figure.key)) });
  }
}

const next = () => deck.next();
const previous = () => deck.prev();
const blank = () => deck.togglePause();
const present = () => document.documentElement.requestFullscreen?.();
const ALWAYS = { PageDown: next, PageUp: previous, F5: present };
const UNLESS_TYPING = {
  ArrowRight: next,
  ArrowDown: next,
  " ": next,
  ArrowLeft: previous,
  ArrowUp: previous,
  b: blank,
  ".": blank,
};

// Someone who reached a control with Tab has a keyboard, and wants the control's own keys.
let tabbed = false;
addEventListener("pointerdown", () => (tabbed = false), true);

function takeKey(event) {
  const [target] = event.composedPath();
  tabbed = (tabbed && target !== document.body) || event.key === "Tab";
  const isDecimalPoint =
    event.key === "." && target.matches("input:is([type=number], [type=text])");
  const typing = tabbed || target.matches("textarea") || isDecimalPoint;
  const action = ALWAYS[event.key] ?? (typing ? null : UNLESS_TYPING[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  event.stopPropagation();
  target.blur();
  tabbed = false;
  action();
}
// While capturing, so before any control sees the key.
addEventListener("keydown", takeKey, true);

for (const cell of notebook.cells) {
  cell.element.toggleAttribute("data-prevent-swipe", true);
  // After Run, the arrows are the clicker's again.
  cell.runButton.addEventListener("click", () => document.activeElement.blur());
}

notebook.store.open();
await deck.initialize();
document.body.classList.add("drawn");
// The speaker's view holds two more copies of the deck, which need no Python of their own.
if (!deck.isSpeakerNotes()) {
  notebook.onStart = () => {
    done = [];
    notebook.enqueue(catchUp);
  };
  notebook.start();
  for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"]) {
    deck.on(event, () => notebook.enqueue(catchUp));
  }
}
