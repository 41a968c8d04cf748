// Cues on a page: a press moves the cue's figure, and so does scrolling, where the figure is pinned.
import { definition, nameOf } from "./experiment.js";
import { isPinned } from "./pinning.js";

/** The reader is taken to be at this share of the window's height. */
const READING_LINE = 0.45;

export const follows = (later, earlier) =>
  earlier.compareDocumentPosition(later) & Node.DOCUMENT_POSITION_FOLLOWING;

export class Cues {
  /** Tells whether scrolling to a cue would give a Predict's answer away. */
  isSpoiler = () => false;
  /** By figure, its cues that scrolling may fire, and the one that the reader has reached. */
  #ofFigure = new Map();
  #reached = new Map();
  /** By figure, the cue that was pressed, until scrolling fires another. */
  #pressed = new Map();

  constructor(notebook) {
    this.notebook = notebook;
    for (const anchor of document.querySelectorAll(".kdd-cue")) {
      anchor.onclick = (event) => {
        event.preventDefault();
        this.press(anchor);
      };
      if (anchor.dataset.cell || anchor.closest(".predict, .try-it")) continue;
      const key = anchor.dataset.figure;
      this.#ofFigure.set(key, [...(this.#ofFigure.get(key) ?? []), anchor]);
    }
    addEventListener("scroll", () => this.#followReader(), { passive: true });
  }

  figureOf(anchor) {
    return this.notebook.figures.get(anchor.dataset.figure);
  }

  /** The cell that an #edit: cue leads to. */
  cellOf(anchor) {
    return this.notebook.cells.find(({ id }) => id === anchor.dataset.cell);
  }

  /** `from` is what the student pressed, which the figure must not cover. */
  press(anchor, from = anchor) {
    const cell = this.cellOf(anchor);
    if (!cell) {
      this.figureOf(anchor)?.cue(anchor, { from });
      this.#pressed.set(anchor.dataset.figure, anchor);
      return anchor.dispatchEvent(new Event("pressed"));
    }
    if (cell.fold) cell.fold.open = true;
    cell.element.scrollIntoView({ block: "center" });
    const { textarea } = cell.editor;
    textarea.focus({ preventScroll: true });
    // At the start of the cell, the first key that is typed would break the word "def".
    const lines = definition(nameOf(anchor), textarea.value);
    textarea.selectionStart = textarea.selectionEnd = textarea.value.indexOf(lines) + lines.length;
  }

  #followReader() {
    const { figures } = this.notebook;
    // At the top of the page, the reader is still above the line.
    const line = Math.min(READING_LINE * innerHeight, 2 * scrollY);
    for (const [key, anchors] of this.#ofFigure) {
      const figure = figures.get(key);
      if (!figure?.opening?.cues || !isPinned(figure.element)) continue;
      const { top, bottom } = figure.element.getBoundingClientRect();
      if (bottom < 0 || top > innerHeight) continue;
      const open = anchors.filter((anchor) => !anchor.closest("details:not([open])"));
      const anchor = lastAbove(open, line);
      const [reached, pressed] = [this.#reached.get(key), this.#pressed.get(key)];
      if (anchor === reached || (anchor && this.isSpoiler(anchor))) continue;
      this.#reached.set(key, anchor);
      // A reader can be ahead of the line. Reading on must not take them back to an earlier cue.
      const isReadingOn = anchor && (!reached || follows(anchor, reached));
      if (isReadingOn && pressed && follows(pressed, anchor)) continue;
      this.#pressed.delete(key);
      if (!figure.isOwn) figure.cue(anchor, { scrolled: true });
    }
  }
}

/** Of several cues in one line of text, the first. */
function lastAbove(anchors, line) {
  const tops = anchors.map((anchor) => anchor.getBoundingClientRect().top);
  const lowest = Math.max(...tops.filter((top) => top < line));
  return anchors[tops.findIndex((top) => Math.abs(top - lowest) < 8)];
}
