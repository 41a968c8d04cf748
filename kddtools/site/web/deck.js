// A notebook as slides that a clicker alone can give. The position decides all that is shown.
import Reveal from "reveal.js";
import { takeKeys } from "./clicker.js";
import { openChosenSlidesAtTheirStart } from "./deck-jump.js";
import { isShowingCode, leadPhoneToPage, showCode } from "./phones.js";
import { RecordedNotebook } from "./recorded.js";
import { OnSlide, Slide } from "./slide.js";
import { joinCopies, openSpeakersView, role, setUpSpeakersView, showNotes } from "./speaker.js";
import { say } from "./status.js";

if (role) document.body.classList.add(role);
const notebook = new RecordedNotebook({ Figure: OnSlide });
const slides = [...document.querySelectorAll(".slides > section")].map(
  (section) => new Slide(section, notebook),
);
const deck = new Reveal({
  width: 1280,
  height: 720,
  margin: 0,
  minScale: 0.1,
  maxScale: 4,
  center: false,
  controls: !role && matchMedia("(pointer: coarse)").matches,
  transition: "none",
  hash: true,
  hashOneBasedIndex: true,
  postMessage: false,
  scrollActivationWidth: null,
  // A slide that is out of the layout has no width to draw its figure at.
  viewDistance: 1000,
  mobileViewDistance: 1000,
  // Escape is half of a clicker's start button, and must not open the overview.
  keyboard: { 27: null },
});

/** The slide that is shown, and how many presses have been made on it. */
let at = {};
function readPosition() {
  const { h, f = -1 } = deck.getIndices();
  return { slide: slides[h], presses: f + 1 };
}

function followPosition() {
  const [before, { slide, presses }] = [at, (at = readPosition())];
  if (slide === before.slide && presses === before.presses) return;
  if (slide !== before.slide) before.slide?.show();
  slide.show(presses, { animate: slide === before.slide && presses === before.presses + 1 });
  if (role === "speaker") showNotes(slide.section, slide.describeNext(presses));
}

function showAll(options) {
  for (const slide of slides) if (slide !== at.slide) slide.show(Infinity, options);
  // Last, since two slides may show one figure.
  at.slide.show(at.presses, options);
}

function takePosition({ paused, code, option, ...position }) {
  const isAhead = role === "preview";
  deck.setState({ ...position, paused: paused && !isAhead, overview: false });
  if (isAhead) return deck.next();
  showCode(at.slide.section, code);
  at.slide.openOption = option;
}

function toggleCode() {
  showCode(at.slide.section, !isShowingCode());
  tellCopies();
}

/** While the slide is covered, a press only uncovers it. */
const unlessCovered = (action) => () => {
  // A clicker cannot reach a notice's Close.
  say("");
  if (isShowingCode()) toggleCode();
  else if (deck.isPaused()) deck.togglePause();
  else action();
};

if (!role) notebook.store.open();
await deck.initialize();
if (!role) leadPhoneToPage(deck.getCurrentSlide());
await document.fonts.ready;
// The build opens the deck to read this.
document.body.dataset.overflows = slides.flatMap((slide, n) => (slide.fit() ? [] : n + 1));
followPosition();
document.body.classList.add("drawn");

const tellCopies = joinCopies(
  () => ({ ...deck.getState(), code: isShowingCode(), option: at.slide.openOption }),
  takePosition,
);
function moved() {
  followPosition();
  if (role === "preview") return;
  tellCopies();
  // Reveal waits up to a second before it does this, and a reload might come sooner.
  history.replaceState(null, "", `#${deck.getSlidePath()}`);
}
for (const event of ["slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed"]) {
  deck.on(event, moved);
}
openChosenSlidesAtTheirStart(deck, slides, moved);
for (const slide of slides) {
  slide.options.forEach((option, index) => {
    option.querySelector("summary").onclick = (event) => {
      event.preventDefault();
      slide.openOption = option.open ? -1 : index;
      tellCopies();
    };
  });
}
takeKeys({
  next: unlessCovered(() => deck.next()),
  previous: unlessCovered(() => deck.prev()),
  blank: () => deck.togglePause(),
  fullScreen: () => document.documentElement.requestFullscreen?.(),
  code: toggleCode,
  speaker: () => role || openSpeakersView(),
});
addEventListener("beforeprint", () => {
  // The stills are of the notebook's own code. After an edit, the figures print as they stand.
  if (notebook.python.running && notebook.code.some((cell) => cell.isEdited)) return;
  for (const slide of slides) slide.show(Infinity, { still: true });
});
addEventListener("afterprint", () => showAll());

if (role === "speaker") setUpSpeakersView();
if (!role) {
  notebook.onSettled = () => showAll({ resume: true });
  notebook.start();
}
