// A Predict: choose an option, try it in the picture, and only then read why.
import { button, make } from "./status.js";

/** How long a figure must rest before it counts as tried. Play runs to its end first. */
const REST_MS = 1200;

class Predict {
  /** The chosen option's fold. */
  chosen = null;
  revealed = false;

  constructor(element, store, onReveal) {
    Object.assign(this, { element, store, onReveal });
    this.options = [...element.querySelectorAll("details")];
    this.status = make("p", { className: "next", role: "status" });
    element.append(this.status);
    const cell = element.closest(".cell");
    this.name = `${cell.id}/${[...cell.querySelectorAll(".predict")].indexOf(element)}`;
    for (const option of this.options) {
      option.querySelector("summary").onclick = (event) => {
        if (this.revealed) return;
        event.preventDefault();
        if (!this.chosen) this.#choose(option);
      };
    }
    const { choice, revealed } = store.note(this.name) ?? {};
    const option = this.options.find((each) => label(each) === choice);
    if (option) this.#choose(option, revealed);
  }

  reveal() {
    const { chosen } = this;
    if (!chosen || this.revealed) return;
    this.revealed = chosen.open = true;
    this.#show();
    const verdict = chosen.matches(".right") ? "You chose the right answer." : "You chose a wrong answer.";
    const hadFocus = this.status.contains(document.activeElement);
    this.status.replaceChildren(`${verdict} Each option says why.`);
    if (hadFocus) chosen.querySelector("summary").focus();
    this.onReveal();
  }

  #choose(option, revealed = false) {
    this.chosen = option;
    option.classList.add("picked");
    this.#show();
    const way = button("Show why", () => this.reveal());
    this.status.replaceChildren("Now try it in the picture. ", way);
    if (revealed || !this.element.closest("section")?.querySelector("figure")) this.reveal();
  }

  #show() {
    const { element, chosen, revealed } = this;
    element.dataset.stage = revealed ? "revealed" : "chosen";
    for (const option of this.options) {
      option.querySelector("summary").ariaDisabled = !revealed && option !== chosen;
    }
    this.store.note(this.name, { choice: label(chosen), revealed });
  }
}

const label = (option) => option.querySelector("summary").textContent;

export function askPredicts(store) {
  for (const section of document.querySelectorAll("main section")) {
    let [predicts, tried, timer] = [[], false];
    // "What it shows" holds the answers, so it waits for the section's Predicts.
    const conclude = () => {
      if (!tried || predicts.some((predict) => !predict.revealed)) return;
      for (const fold of section.querySelectorAll("details")) {
        if (label(fold) === "What it shows") fold.open = true;
      }
    };
    const elements = [...section.querySelectorAll(".predict:has(details)")];
    predicts = elements.map((element) => new Predict(element, store, conclude));
    tried = predicts.some((predict) => predict.revealed);
    conclude();
    section.addEventListener("moved", ({ target }) => {
      if (!target.matches(".explorer")) return;
      const committed = predicts.filter((predict) => predict.chosen);
      clearTimeout(timer);
      timer = setTimeout(() => {
        tried = true;
        for (const predict of committed) predict.reveal();
        conclude();
      }, REST_MS);
    });
  }
}
