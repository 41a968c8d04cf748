// A figure that shows what the cells down to some place have made of it. The build's stills show
// that at once. Python, if it is there, plays the way to it and takes over for hands.
import { Figure } from "./figure.js";
import { Notebook } from "./notebook.js";

/** A Fragment whose code is hidden, since it has something else to show. */
export const isExperiment = ({ role, moves = {}, outputs = [], html }) =>
  role === "fragment" && Boolean(Object.keys(moves).length || outputs.length || html);

/** The comment with which an experiment begins. */
export const labelOf = ({ source }) => source.match(/^#\s*(.+)/)?.[1];

export class RecordedNotebook extends Notebook {
  /** While the cells run, nothing else may move a figure, or their record would hold it. */
  run(pressed) {
    for (const figure of this.figures.values()) figure.disconnect();
    return super.run(pressed);
  }
}

export class Recorded extends Figure {
  /** As its cell first showed it: in the build, and in the page's Python. */
  #built;
  #output;
  #failure = "";
  #isLive = false;
  /** Whether hands have moved it since it was last shown, and its `state` and `origin` lately. */
  #isTouched = false;
  #lately;

  constructor(python, output, shareable) {
    if (output.kind !== "explorer") return new Figure(python, output, shareable);
    super(python, output, shareable);
    this.#built = output;
    this.element.addEventListener("kdd-tried", () => (this.#isTouched = true));
  }

  /** The cells below are about to move it, so it waits for `show`. */
  connect(output) {
    this.disconnect();
    this.#output = output;
    this.#failure = "";
  }

  fail(reason) {
    this.#failure = reason;
    super.fail(reason);
  }

  disconnect() {
    super.disconnect();
    this.#output = null;
    this.#isLive = false;
  }

  receive(reply) {
    // At their next run, the cells must find it as the notebook has it.
    this.kept = null;
    if (!this.#isLive) return;
    this.#lately = { origin: this.#output.origin, state: reply.state };
    super.receive(reply);
  }

  /**
   * Show it as `cells` leave it. With `animate`, play the last one's run. With `resume`, Python
   * has run the page again, and the position is the same. With `still`, do without Python.
   */
  show(cells, { animate, resume, still }) {
    const latest = (results) => results.findLast(({ moves }) => moves?.[this.key])?.moves[this.key];
    const output = this.#output;
    const play = output && !still && animate && cells.at(-1).result.moves?.[this.key]?.play;
    if (!resume) {
      const before = (play ? cells.slice(0, -1) : cells).map((cell) => cell.given);
      // A new view has nothing under way, so no step of an earlier press can arrive late.
      this.close();
      this.mount((latest(before) ?? this.#built).opening ?? { kind: this.kind });
      this.view.status(this.#failure);
      this.#output = output;
      this.#isTouched = false;
    }
    if (!output || still) return;
    const byHand = this.#isTouched && this.#lately?.origin === output.origin;
    const { state } = byHand ? this.#lately : (latest(cells.map((cell) => cell.result)) ?? output);
    this.python.call("restore", this.key, play ? play.from : state);
    this.#isLive = true;
    super.connect({ ...output, state });
    if (play) this.#play(play);
  }

  async #play({ from, to }) {
    const { view } = this;
    // This waits behind the view's first frame.
    await this.python.call("ping");
    if (view === this.view) this.receive({ message: { play: to }, state: from });
  }
}
