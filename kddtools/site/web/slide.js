// One slide: what it shows after each press, and how large its picture can be.
import { isExperiment, labelOf, Recorded } from "./recorded.js";
import FIGURE_STYLE from "./slide-figure.css" with { type: "text" };
import { askedAbout } from "./slide-question.js";
import { make } from "./status.js";

const LARGEST_ZOOM = 1.56;
const ROOM = 1232;
/** The width of 36 characters of code beside a figure. */
const CODE = 480;

export class OnSlide extends Recorded {
  mount(opening) {
    // The view measures itself at once, before it has the style that gives it this width.
    this.stage.style.width = "var(--picture)";
    super.mount({ ...opening, narrow: opening.wide });
    this.stage.style.width = "";
    this.stage.firstChild.shadowRoot.append(make("style", {}, FIGURE_STYLE));
  }
}

export class Slide {
  constructor(section, notebook) {
    Object.assign(this, { section, notebook });
    this.cells = notebook.code.filter((cell) => section.contains(cell.element));
    for (const { element, given, runButton } of this.cells) {
      element.classList.toggle("experiment", isExperiment(given));
      element.toggleAttribute("data-prevent-swipe", true);
      // After Run, the arrows are the clicker's again.
      runButton.addEventListener("click", () => document.activeElement.blur());
    }
    for (const text of section.querySelectorAll(".words .text")) setUpVote(text);
    this.options = [...section.querySelectorAll(".vote details")];
  }

  /** Which option of a vote shows its reason, or -1. There is room for one. */
  get openOption() {
    return this.options.findIndex((option) => option.open);
  }

  set openOption(chosen) {
    this.options.forEach((option, index) => (option.open = index === chosen));
  }

  /** Take back all presses, before the deck comes to this slide. */
  rewind() {
    for (const fragment of this.section.querySelectorAll(".fragment")) {
      fragment.classList.remove("visible", "current-fragment");
    }
  }

  /** Show the figures as they are after so many presses. See `Recorded.show` for the options. */
  show(presses = Infinity, options = {}) {
    if (!options.resume) this.openOption = -1;
    this.section.scrollTop = 0;
    const passed = this.#cellsThatShow(presses);
    const pressed = passed.findIndex((cell) => pressOf(cell.element) === presses);
    const animate = options.animate && pressed >= 0;
    // `Recorded.show` plays the last cell's run.
    if (animate) passed.push(...passed.splice(pressed, 1));
    for (const figure of this.cells.flatMap((cell) => [...cell.figures.values()])) {
      figure.show?.(passed, { still: this.notebook.busy, ...options, animate });
    }
  }

  /** An answer stands beside the picture that was asked about, whatever has been tried since. */
  #cellsThatShow(presses) {
    const between = (first, last) =>
      this.cells.filter(({ element }) => first <= pressOf(element) && pressOf(element) <= last);
    const answers = [...this.section.querySelectorAll(".verdict, .fragment:has(> .text)")];
    const leftBehind = [];
    let question = 0;
    for (const answer of answers.map(pressOf).sort((one, other) => one - other)) {
      const tried = between(question, answer);
      const asked = askedAbout(tried);
      if (asked && answer <= presses) leftBehind.push(...tried.slice(tried.indexOf(asked) + 1));
      question = answer;
    }
    return between(0, presses).filter((cell) => !leftBehind.includes(cell));
  }

  describeNext(presses) {
    const all = [...this.section.querySelectorAll(".fragment")];
    const next = all.find((fragment) => pressOf(fragment) === presses + 1);
    if (!next) return "Next press: the next slide";
    const code = this.cells.find((cell) => next.contains(cell.element))?.given;
    const what = code ? (labelOf(code) ?? code.source) : "the answer";
    return `Next press, ${presses + 1} of ${all.length}: ${what}`;
  }

  /** Shrink the picture until the words of every press have room. Tells whether they have. */
  fit() {
    const { section } = this;
    const width = this.cells[0]?.given.width ?? 1;
    const hasCode = section.querySelector(".words > :not(.skip) > .code:not(.experiment)");
    let zoom = Math.min(LARGEST_ZOOM, (ROOM - (hasCode ? CODE : 0)) / width);
    const overflows = () => {
      section.style.setProperty("--kdd-zoom", zoom);
      section.style.setProperty("--picture", `${Math.ceil(width * zoom)}px`);
      const boxes = [section, ...section.querySelectorAll(".part, mjx-container")];
      const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1 && box.clientWidth;
      return section.scrollHeight > section.clientHeight + 1 || boxes.some(isTooWide);
    };
    let fits = true;
    for (let presses = 0; presses <= section.querySelectorAll(".fragment").length; presses++) {
      this.show(presses);
      for (let option = this.options.length - 1; option >= -1; option--) {
        this.openOption = option;
        while (overflows() && zoom > 1) zoom -= 0.02;
        fits &&= !overflows();
      }
    }
    return fits;
  }
}

/** Reveal has numbered the fragments from 0. What is in none is there before the first press. */
const pressOf = (element) => Number(element.closest(".fragment")?.dataset.fragmentIndex ?? -1) + 1;

/** A Predict gets one more press, after its experiments, which marks the right option. */
function setUpVote(text) {
  const isRight = (option) => option.querySelector("strong")?.textContent === "Right.";
  const right = [...text.querySelectorAll("details")].find(isRight);
  if (!right) return;
  const [summary, ...reason] = right.cloneNode(true).childNodes;
  const verdict = make("div", { className: "part fragment verdict" }, ...reason);
  verdict.querySelector("strong").textContent = summary.textContent.match(/^\w\./) ?? "";
  let later = text.parentNode.nextElementSibling;
  while (later && !later.matches(".fragment:has(> .text)")) later = later.nextElementSibling;
  verdict.dataset.fragmentIndex = later ? later.dataset.fragmentIndex - 1 : 1e6;
  text.parentNode.after(verdict);
  text.classList.add("vote");
  right.classList.add("right");
}
