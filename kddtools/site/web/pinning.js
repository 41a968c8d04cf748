// Scales each picture to the room that it has. The picture itself keeps the shape in which the
// build recorded it, so nothing moves when Python takes over.
const WIDE_PAGE = matchMedia("screen and (min-width: 1000px)");
const SMALLEST_ZOOM = 0.72;
/** The bar, and the line for Code and Share. */
const ABOVE = 52 + 28;
/** Sentences change with every move, so they get this many lines even while they are short. */
const LINES_OF_WORDS = 5;
/** A section also has room for these further lines, which are too rare to shrink the picture for. */
const SPARE_LINES = 2;

export const isPinned = (element) => WIDE_PAGE.matches && Boolean(element.closest(".pinned > :first-child"));

function measure({ element, stage, opening }) {
  const view = stage.firstChild.shadowRoot;
  const [picture, words] = [".kdd-stage", ".kdd-room"].map((part) => view.querySelector(part));
  const line = parseFloat(getComputedStyle(words).lineHeight);
  const forWords = Math.max(words.offsetHeight, LINES_OF_WORDS * line);
  const rest = stage.offsetHeight - picture.offsetHeight - words.offsetHeight + forWords;
  const [width, height] = opening.wide.size;
  const byHeight = Math.max((document.documentElement.clientHeight - ABOVE - rest) / height, SMALLEST_ZOOM);
  // A phone's picture is drawn to its own width.
  if (!isPinned(element)) return { zoom: element.offsetWidth < 440 ? 1 : Math.min(byHeight, 1) };
  const shown = Math.min(Math.floor(width * byHeight), element.offsetWidth);
  // The view divides again and rounds down, and must get the recorded width.
  const zoom = shown / (width + 0.01);
  const around = element.closest(".cell").offsetHeight - stage.offsetHeight;
  return { zoom, width: `${shown}px`, tallest: around + rest + zoom * height + SPARE_LINES * line };
}

export function pinFigures(notebook) {
  const fit = () => {
    const figures = [...notebook.figures.values()].filter(({ view, opening }) => view && opening.room);
    // All are measured before any is changed, which takes one layout.
    for (const [{ element }, { zoom, width, tallest }] of figures.map((figure) => [figure, measure(figure)])) {
      element.style.setProperty("--fitted-zoom", zoom);
      element.style.setProperty("--fitted-width", width ?? "auto");
      // Beside a short text, a sentence that grows would otherwise push the next section down.
      if (tallest) element.closest(".scene").style.setProperty("--tallest-figure", `${Math.ceil(tallest)}px`);
    }
  };
  fit();
  let size = sizeOfWindow();
  // A phone's address bar also fires this event, as it slides away.
  addEventListener("resize", () => size === (size = sizeOfWindow()) || fit());

  // page.css pins a figure by its height.
  const measurer = new ResizeObserver((entries) => {
    for (const { target } of entries) target.style.setProperty("--tall", `${target.offsetHeight}px`);
  });
  for (const cell of document.querySelectorAll(".pinned > :first-child")) measurer.observe(cell);
}

const sizeOfWindow = () => `${innerWidth} ${document.documentElement.clientHeight}`;
