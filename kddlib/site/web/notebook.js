// A page's cells, and the order in which Python runs them.
import { Cell } from "./cell.js";
import { Python } from "./python.js";
import { make, say } from "./status.js";
import { newId, Store } from "./store.js";

export class Notebook {
  /** Called whenever a new Python is about to run the cells. */
  onStart = () => {};
  /** The keys of the figures that code has changed, as with `set` or `play`. */
  reached = new Set();
  #queue = Promise.resolve();
  #starts = 0;
  #executing = null;

  constructor() {
    this.setup = JSON.parse(document.getElementById("setup").textContent);
    this.python = new Python(this.setup, {
      onPush: (pushed) => {
        this.reached.add(pushed.figure);
        this.figures.get(pushed.figure)?.receive(pushed);
      },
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

  /** A check must not say "right" under an answer that it has not seen. */
  hideOutdatedChecks() {
    let outdated = false;
    for (const cell of this.cells ?? []) {
      if (!cell.given.locked) {
        outdated ||= !cell.isSpare && cell.isUnsettled;
        continue;
      }
      if (cell.outputs.hidden !== outdated) {
        cell.outputs.hidden = outdated;
        cell.update();
      }
      outdated = false;
    }
  }

  /** Start a new Python, and run each cell as it last ran to its end. */
  start() {
    this.#starts++;
    for (const figure of this.figures.values()) figure.disconnect();
    for (const cell of this.cells) {
      cell.running = cell.ran;
      cell.update();
    }
    this.python.start();
    this.enqueue(() => this.#executeAll(this.cells));
    this.onStart();
  }

  /** Run the visitor's edits in these cells, and let the cells below follow. */
  run(...cells) {
    if (!this.python.running) this.start();
    if (!this.python.running) return say("Python is not running here, so code cannot be run.");
    const texts = new Map(cells.map((cell) => [cell, cell.text]));
    for (const cell of cells) cell.element.ariaBusy = true;
    const finish = () => cells.forEach((cell) => (cell.element.ariaBusy = null));
    return this.enqueue(async () => {
      for (const cell of this.cells) {
        Object.assign(cell, { running: texts.get(cell) ?? cell.running, stoppedHere: false });
        cell.update();
      }
      const [first] = cells;
      await this.execute(first);
      if (cells.length > 1 || !first.result.error) {
        await this.#executeAll(this.cells.slice(this.cells.indexOf(first) + 1), "following");
      }
      // The figures have asked for their new pictures by now, and this waits behind them.
      await this.python.call("ping");
      for (const [cell, text] of texts) {
        if (cell.result?.error || !this.cells.includes(cell)) continue;
        Object.assign(cell, { ran: text, ranAt: Date.now() });
        this.store.save(cell);
      }
    }).finally(finish);
  }

  /** Do a task after the earlier ones, unless Python is restarted first. */
  enqueue(task) {
    const starts = this.#starts;
    const done = this.#queue.then(() => starts === this.#starts && task());
    this.#queue = done.catch(() => {});
    return done.then(() => {});
  }

  async execute(cell, why = "pressed", source = cell.running) {
    const order = this.cells.map(({ id }) => id);
    if (!order.includes(cell.id)) return;
    this.#executing = cell;
    if (cell.given.experiment) why = "experiment";
    const result = await this.python.call("run", cell.id, source, order, why);
    this.#executing = null;
    if (result) await cell.show(result);
  }

  /** A cell of the visitor's own, under the cell `after` and any that it has already. */
  addSpare({ type = "code", after, remark }) {
    const above =
      this.cells.findLast((cell) => cell.id === after || cell.given.after === after) ??
      this.cells.at(-1);
    const element = make("div", { className: `cell ${type} spare` });
    if (above) above.element.after(element);
    else document.querySelector("main").append(element);
    const cell = new Cell(this, element, { id: newId(), type, source: "", after, remark });
    this.cells.splice(this.cells.indexOf(above) + 1, 0, cell);
    return cell;
  }

  remove(cell) {
    this.store.save(cell, false);
    this.cells = this.cells.filter((other) => other !== cell);
    for (const figure of cell.figures.values()) figure.view?.close();
    cell.element.remove();
  }

  async #executeAll(cells, why) {
    for (const cell of cells.filter((cell) => cell.isCode && !cell.given.experiment)) {
      await this.execute(cell, why);
    }
  }

  /** Start again without the edit that is likeliest to be at fault. Its text stays in its cell. */
  #recover(words, evenIfNoEdit = false) {
    let suspects = this.cells.filter((cell) => cell.isCode && cell.running !== cell.ran);
    suspects = suspects.filter((cell) => !cell.result?.error || cell === this.#executing);
    if (!suspects.length) {
      const edits = this.cells.filter((cell) => cell.isCode && cell.ran !== cell.given.source);
      const latest = edits.sort((a, b) => a.ranAt - b.ranAt).slice(-1);
      suspects = edits.includes(this.#executing) ? [this.#executing] : latest;
      for (const cell of suspects) {
        cell.ran = cell.given.source;
        this.store.save(cell);
      }
    }
    if (this.#executing) this.#executing.stoppedHere = true;
    this.#executing = null;
    const kept = " Your edit is kept, but set aside until you run it again.";
    say(words + (suspects.length ? kept : ""));
    if (suspects.length || evenIfNoEdit) this.start();
  }
}
