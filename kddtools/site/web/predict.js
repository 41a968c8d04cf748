// A Predict: choose an option, do its experiment in the picture, and only then read why.
import { follows } from "./cues.js";
import { Experiment } from "./experiment.js";
import { button, make, write } from "./status.js";

/** How long a figure must rest before the answer shows. */
const REST_MS = 1200;
/** Play may run on long after the experiment is done. */
const LONGEST_WAIT_MS = 4000;

const label = (option) => option.querySelector("summary").textContent;
export const withoutLetter = (words) => words.replace(/^\s*\w\.\s/, "").trim();
const isRight = (option) => option.matches(".right");

/** Call `action` once no figure in `section` has moved for a while. */
function afterRest(section, action) {
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      section.removeEventListener("moved", wait);
      action();
    }, REST_MS);
  };
  section.addEventListener("moved", wait);
  wait();
}

class Predict {
  /** The chosen option's fold. */
  chosen = null;
  revealed = false;

  constructor(element, store, cues, onReveal) {
    Object.assign(this, { element, store, cues, onReveal, section: element.closest("section") });
    this.options = [...element.querySelectorAll("details")];
    this.status = make("p", { className: "next", role: "status" });
    element.append(this.status);
    const cell = element.closest(".cell");
    this.name = `${cell.id}/${[...cell.querySelectorAll(".predict")].indexOf(element)}`;
    const next = [...document.querySelectorAll(".predict, .try-it, h1, h2, h3")].find((it) => follows(it, element));
    const steps = next?.matches(".try-it") ? [...next.querySelectorAll(".kdd-cue")] : [];
    this.experiment = new Experiment(steps, cues, () => this.#progress());
    for (const option of this.options) {
      option.querySelector("summary").onclick = (event) => {
        if (this.revealed) return;
        event.preventDefault();
        if (!this.chosen) this.#choose(option);
      };
    }
    // A deck's page has buttons in place of cues.
    element.addEventListener("experiment", () => this.chosen && this.#progress());
    this.#recall();
  }

  reveal() {
    const { chosen } = this;
    if (!chosen || this.revealed) return;
    this.revealed = chosen.open = true;
    this.#show();
    const verdict = isRight(chosen) ? "You chose the right answer." : "You chose a wrong answer.";
    const hadFocus = this.status.contains(document.activeElement);
    this.status.replaceChildren(`${verdict} Press another option to read its reason.`);
    if (hadFocus) chosen.querySelector("summary").focus({ preventScroll: true });
    this.onReveal();
  }

  /** Whether a cue would run the experiment, or change the picture that is being asked about. */
  isSpoiledBy(anchor) {
    const { element, experiment } = this;
    if (this.revealed || !this.section.contains(anchor)) return false;
    const isBeingRead = follows(anchor, element) && element.getBoundingClientRect().bottom > 0;
    return isBeingRead || experiment.isRunBy(anchor);
  }

  /** A saved choice holds only while an option has the same words and the same verdict. */
  #recall() {
    const { choice, revealed, right } = this.store.note(this.name) ?? {};
    if (typeof choice !== "string") return;
    const option = this.options.find((each) => withoutLetter(label(each)) === withoutLetter(choice));
    if (option && isRight(option) === (right ?? isRight(option))) this.#choose(option, revealed);
    else this.store.forgetNote(this.name);
  }

  #choose(option, revealed = false) {
    const { experiment } = this;
    this.chosen = option;
    option.classList.add("picked");
    this.#show();
    this.showMe = button("Show me", () => this.cues.press(experiment.next ?? experiment.steps.at(-1), this.status));
    const ways = [...(experiment.next ? [this.showMe, " "] : []), button("Show why", () => this.reveal())];
    this.status.replaceChildren("Now try it in the picture. ", make("span", {}, ...ways));
    if (revealed || !this.section?.querySelector("figure")) this.reveal();
    else experiment.begin();
  }

  #progress() {
    if (this.experiment.next) return write(this.showMe, "Show me the next step");
    afterRest(this.section, () => this.reveal());
    // Without cues, only the figure's rest tells that the experiment is over.
    if (this.experiment.steps.length) setTimeout(() => this.reveal(), LONGEST_WAIT_MS);
  }

  #show() {
    const { element, chosen, revealed } = this;
    element.dataset.stage = revealed ? "revealed" : "chosen";
    for (const option of this.options) {
      option.querySelector("summary").ariaDisabled = !revealed && option !== chosen;
    }
    this.store.note(this.name, { choice: label(chosen), revealed, right: isRight(chosen) });
  }
}

export function askPredicts(store, cues) {
  const all = [];
  for (const section of document.querySelectorAll("main section")) {
    let predicts = [];
    // "What it shows" holds the answers, so it waits for the section's Predicts.
    const conclude = () => {
      if (!predicts.length || predicts.some((predict) => !predict.revealed)) return;
      openConclusion(section);
    };
    const elements = [...section.querySelectorAll(".predict:has(details)")];
    predicts = elements.map((element) => new Predict(element, store, cues, conclude));
    all.push(...predicts);
    conclude();
    if (predicts.length) continue;
    section.addEventListener("kdd-tried", () => afterRest(section, () => openConclusion(section)), { once: true });
  }
  cues.isSpoiler = (anchor) => all.some((predict) => predict.isSpoiledBy(anchor));
}

function openConclusion(section) {
  for (const fold of section.querySelectorAll("details")) {
    if (label(fold) === "What it shows") fold.open = true;
  }
}
