// A deck's page, for the phones in the hall: experiments are buttons, and answers are folded.
import { isExperiment, labelOf, Recorded, RecordedNotebook } from "./recorded.js";
import { button, make } from "./status.js";

export class DeckPage extends RecordedNotebook {
  /** For each figure, the experiment that was pressed last. */
  #reached = new Map();

  constructor() {
    super({ Figure: Recorded });
    this.onSettled = () => this.figures.forEach((figure) => this.#show(figure, { resume: true }));
    for (const cell of this.code.filter(({ given }) => isExperiment(given))) {
      const label = labelOf(cell.given) ?? "Show what happens";
      cell.element.classList.add("experiment");
      cell.element.prepend(button(label, () => this.#press(cell)));
    }
    let asked = false;
    for (const text of document.querySelectorAll(".text:not(.role-notes)")) {
      if (text.matches(".role-fragment")) {
        const label = asked ? "Show the answer" : "Show more";
        const fold = make("details", {}, make("summary", {}, label));
        text.replaceWith(fold);
        fold.append(text);
      }
      asked = text.textContent.includes("?");
    }
  }

  #press(cell) {
    cell.element.classList.add("pressed");
    for (const key of Object.keys(cell.result.moves)) {
      const figure = this.figures.get(key);
      this.#reached.set(figure, cell);
      this.#show(figure, { animate: true });
      figure.element.scrollIntoView({ block: "nearest" });
      figure.element.dispatchEvent(new Event("moved", { bubbles: true }));
    }
  }

  #show(figure, options) {
    const cells = this.code.slice(0, this.code.indexOf(this.#reached.get(figure)) + 1);
    figure.show?.(cells, { ...options, still: this.busy });
  }
}
