// A deck's page, for the phones in the hall: experiments are buttons, and answers are folded.
import { isExperiment, labelOf, Recorded, RecordedNotebook } from "./recorded.js";
import { askedAbout } from "./slide-question.js";
import { button, make } from "./status.js";

export class DeckPage extends RecordedNotebook {
  /** For each figure, the experiment that was pressed last. */
  #reached = new Map();
  /** The vote that each experiment decides, if it decides one. */
  #votes = new Map();

  constructor() {
    super({ Figure: Recorded });
    this.onSettled = () => this.figures.forEach((figure) => this.#show(figure, { resume: true }));
    for (const cell of this.code.filter(({ given }) => isExperiment(given))) {
      const label = labelOf(cell.given) ?? "Show what happens";
      cell.element.classList.add("experiment");
      cell.element.prepend(button(label, () => this.#press(cell)));
    }
    for (const vote of document.querySelectorAll(".predict")) {
      const experiment = this.#experimentOf(vote.closest(".cell"));
      if (experiment) this.#votes.set(experiment, vote);
    }
    let question = null;
    for (const text of document.querySelectorAll(".text:not(.role-notes)")) {
      if (text.matches(".role-fragment")) {
        const label = question ? "Show the answer" : "Show more";
        const fold = make("details", {}, make("summary", {}, label));
        text.replaceWith(fold);
        fold.append(text);
        const experiment = question && this.#experimentOf(question);
        if (experiment) fold.ontoggle = () => fold.open && this.#returnTo(experiment);
      }
      question = text.textContent.includes("?") && !text.querySelector(".predict") ? text : null;
    }
  }

  /** Its experiments end at the next answer or slide. */
  #experimentOf(question) {
    const cells = [...document.querySelectorAll(".cell")];
    const below = cells.slice(cells.indexOf(question) + 1);
    const end = below.findIndex((cell) => cell.matches(".text.role-fragment, .role-slide, .role-subslide"));
    const own = end < 0 ? below : below.slice(0, end);
    return askedAbout(this.code.filter(({ element }) => own.includes(element)));
  }

  /** An answer stands beside the picture that was asked about. */
  #returnTo(cell) {
    if (![...this.#reached.values()].includes(cell)) this.#press(cell);
  }

  #press(cell) {
    cell.element.classList.add("pressed");
    for (const key of Object.keys(cell.result.moves)) {
      const figure = this.figures.get(key);
      this.#reached.set(figure, cell);
      this.#show(figure, { animate: true });
      figure.element.scrollIntoView({ block: "nearest" });
    }
    this.#votes.get(cell)?.dispatchEvent(new Event("experiment"));
  }

  #show(figure, options) {
    const cells = this.code.slice(0, this.code.indexOf(this.#reached.get(figure)) + 1);
    figure.show?.(cells, { ...options, still: this.busy });
  }
}
