// A page's cells. Python runs all of them each time, from the top and as they now stand.
import { Cell } from "./cell.js";
import { markFaults } from "./faults.js";
import { Figure as LiveFigure } from "./figure.js";
import { Python, Stopped } from "./python.js";
import { dropOutdatedNotice, holdStatus, make, say } from "./status.js";
import { newId, Store } from "./store.js";

const HANGING_MS = 400;

export class Notebook {
  cells = [];
  /** Called whenever the last of the runs that were asked for has ended. */
  onSettled = () => {};
  #queue = Promise.resolve();
  #runs = 0;
  #executing = null;
  /** What each figure that runs the visitor's code says is wrong with it, by key. */
  #figureErrors = new Map();

  constructor({ Figure = LiveFigure } = {}) {
    this.Figure = Figure;
    this.setup = JSON.parse(document.getElementById("setup").textContent);
    this.python = new Python(this.setup, {
      onPush: (pushed) => this.figures.get(pushed.figure)?.receive(pushed),
      onAnswer: (key, message) => this.#noteError(key, message.error),
      onCrash: (reason) => this.#recover(`Python crashed: ${reason.trim().split("\n").at(-1)}.`),
    });
    this.store = new Store(this);
    // A page that was saved from the browser holds the spare cells that it showed.
    for (const element of document.querySelectorAll(".spare")) element.remove();
    this.cells = this.setup.cells.map((given) => {
      return new Cell(this, document.getElementById(`cell-${given.id}`), given);
    });
    document.getElementById("stop").onclick = () => this.#recover("Stopped.", true);
  }

  get figures() {
    return new Map(this.cells.flatMap((cell) => [...cell.figures]));
  }

  get code() {
    return this.cells.filter((cell) => cell.isCode);
  }

  get busy() {
    return this.#runs > 0;
  }

  /** A check must not say "right" under an answer that it has not seen. */
  update() {
    dropOutdatedNotice();
    let [unseen, failed, edited] = [false, false, false];
    for (const cell of this.code) {
      edited ||= cell.isEdited;
      const { locked } = cell.given;
      cell.updateOutputs({ outdated: locked && (unseen || failed), edited });
      unseen = !locked && (unseen || cell.text !== cell.shownFor);
      // Only the answer's own error counts: a figure above may have failed for another's.
      if (!cell.isSpare) failed = !locked && (cell.leftOut || Boolean(cell.result?.error));
    }
    if (edited) markFaults(this.code, this.#figureErrors);
  }

  /** A reply holds `error` only if that has changed. */
  #noteError(key, error) {
    if (typeof error !== "string" || error === (this.#figureErrors.get(key) ?? "")) return;
    this.#figureErrors.set(key, error);
    this.update();
  }

  /** Run the page in a new Python. Resolves to whether that got to the end. */
  start() {
    for (const figure of this.figures.values()) figure.disconnect();
    for (const cell of this.code) cell.ranHere = false;
    this.update();
    this.python.start();
    if (this.code.some((cell) => cell.isEdited)) holdStatus("Checking your work…");
    return this.#enqueue();
  }

  /** Run the page. The figures of a cell whose Run was pressed start afresh, as in Jupyter. */
  async run(pressed) {
    pressed?.reopen();
    if (pressed) pressed.element.ariaBusy = true;
    await (this.python.running ? this.#enqueue() : this.start());
    if (!this.python.running) say("Python is not running here, so code cannot be run.");
  }

  /** A cell of the visitor's own. It stands `before` or `after` a given one, in order of `place`. */
  addSpare({ type = "code", before, after, place = newId(), remark }) {
    const named = this.cells.find((cell) => cell.id === (before ?? after));
    const anchor = named ?? this.cells.findLast((cell) => !cell.isSpare);
    const isBefore = Boolean(named && before);
    const group = this.cells.filter((cell) => cell.anchor === anchor && cell.isBefore === isBefore);
    const next = group.find((cell) => cell.given.place > place) ?? (isBefore ? anchor : null);
    const previous = group.at(-1) ?? anchor;
    const element = make("div", { className: `cell ${type} spare` });
    if (next) next.element.before(element);
    else if (previous) previous.element.after(element);
    else document.querySelector("main").append(element);
    const given = { id: newId(), type, source: "", before, after, place, remark };
    const cell = Object.assign(new Cell(this, element, given), { anchor, isBefore });
    this.cells.splice(next ? this.cells.indexOf(next) : this.cells.indexOf(previous) + 1, 0, cell);
    return cell;
  }

  remove(cell) {
    this.store.save(cell, false);
    this.cells = this.cells.filter((other) => other !== cell);
    for (const figure of cell.figures.values()) figure.close();
    cell.element.remove();
  }

  #enqueue() {
    this.#runs++;
    const settle = (finished) => {
      if (--this.#runs) return finished;
      for (const cell of this.cells) cell.element.ariaBusy = null;
      holdStatus("");
      dropOutdatedNotice();
      if (finished) this.onSettled();
      return finished;
    };
    const failed = (error) => error instanceof Stopped || reportError(error);
    const run = () => this.#runCells().catch((error) => void failed(error));
    this.#queue = this.#queue.then(run).then(settle);
    return this.#queue;
  }

  async #runCells() {
    await this.python.call("ping");
    const texts = new Map(this.code.map((cell) => [cell, cell.text]));
    const untried = this.code.filter((cell) => cell.isUntried);
    let above = null;
    this.#figureErrors.clear();
    for (const [cell, text] of texts) {
      this.#executing = cell;
      const way = "width" in cell.given ? ["record", cell.given.role] : ["run"];
      const result = await this.#call(...way, cell.id, cell.python(text), above, cell.kept);
      this.#executing = null;
      await cell.show(result, text);
      above = cell.id;
    }
    // The figures in view have asked for their new pictures by now, and this waits behind them.
    await this.#call("ping");
    for (const cell of untried.filter((cell) => this.cells.includes(cell))) {
      cell.remember({ ran: texts.get(cell), ranAt: Date.now() });
    }
    return true;
  }

  /** While a call takes long, its suspect is saved as left out, so that a reload does not hang. */
  async #call(...parts) {
    let suspect;
    const accuse = () => (suspect = this.#suspect())?.remember({ hanging: true });
    const timer = setTimeout(accuse, HANGING_MS);
    try {
      return await this.python.call(...parts);
    } finally {
      clearTimeout(timer);
      if (this.cells.includes(suspect)) suspect.remember({ hanging: false });
    }
  }

  /** The cell that is likeliest to be at fault if Python does not answer. */
  #suspect() {
    const executing = this.#executing;
    const reached = this.code.slice(0, this.code.indexOf(executing) + 1 || undefined);
    const edits = reached.filter((cell) => cell.isEdited && !cell.leftOut);
    return (
      edits.findLast((cell) => cell.isUntried) ??
      (edits.includes(executing) ? executing : edits.sort((a, b) => a.ranAt - b.ranAt).at(-1)) ??
      executing
    );
  }

  /** Start again without the suspect. Its text stays. */
  #recover(words, evenIfNoSuspect = false) {
    const suspect = this.#suspect();
    this.#executing = null;
    suspect?.remember({ leftOut: true });
    suspect?.element.scrollIntoView({ block: "nearest" });
    const way = " One cell is left out until you change it or press its Run.";
    if (!suspect && !evenIfNoSuspect) return say(words);
    this.start();
    if (suspect) say(words + way, () => suspect.leftOut && this.cells.includes(suspect));
    else say(words, () => this.busy);
  }
}
