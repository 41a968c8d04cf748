// A Predict's experiment: the cues of its Try it, and which of them the student has done.
export const nameOf = (anchor) => decodeURIComponent(anchor.getAttribute("href").slice("#edit:".length));

/** A function's lines in a cell's text. */
export function definition(name, text) {
  const [, after = ""] = `\n${text}`.split(`\ndef ${name}(`);
  return after.split(/\n(?=[^\s#)])/)[0].trim();
}

export class Experiment {
  #done = new Set();

  /** `onProgress` is called whenever another of the steps is done. */
  constructor(steps, cues, onProgress) {
    Object.assign(this, { steps, cues, onProgress });
    for (const step of steps) cues.figureOf(step)?.experiments.add(step.getAttribute("href"));
  }

  get next() {
    return this.steps.find((step) => !this.#done.has(step));
  }

  isRunBy(anchor) {
    const { does } = this.cues.figureOf(anchor).opening.cues.stills[anchor.getAttribute("href")];
    return this.steps.length > 0 && this.steps.every((step) => does.includes(step.getAttribute("href")));
  }

  /** Only what is done after the student has chosen counts. */
  begin() {
    for (const step of this.steps) {
      const cell = this.cues.cellOf(step);
      const element = this.cues.figureOf(step)?.element;
      if (cell) element?.addEventListener("ran", () => this.#isEdited(step, cell) && this.#afterEdit(step));
      step.addEventListener("pressed", () => this.#finish(step));
      element?.addEventListener("moved", ({ detail }) => {
        if (detail.includes(step.getAttribute("href"))) this.#finish(step);
      });
    }
  }

  #isEdited(step, { shownFor, given, result }) {
    return !result.error && definition(nameOf(step), shownFor) !== definition(nameOf(step), given.source);
  }

  /** The steps that follow an edit are about the edited function. */
  #afterEdit(step) {
    if (this.#done.has(step)) return;
    for (const later of this.steps.slice(this.steps.indexOf(step))) this.#done.delete(later);
    this.#finish(step);
  }

  #finish(step) {
    if (this.#done.has(step)) return;
    this.#done.add(step);
    this.onProgress();
  }
}
