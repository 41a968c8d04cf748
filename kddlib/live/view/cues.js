// What a cue, a link such as #set:w=1, does to its figure. The host says which links are its own.
import { prefersStillness } from "./glide.js";
import { Peek } from "./peek.js";
import { make } from "./shell.js";

/** Python gets this long to answer before a recorded picture stands in for it. */
const HEAD_START_MS = 40;
const TRAVEL_MS = 900;

export class Cues {
  /** The cue that Python has not yet answered. It is sent again whenever the view starts afresh. */
  waiting = null;
  #marked = null;
  #timer;
  #turn;

  /** `showRecorded(link)` shows the picture that a page has recorded for a cue, if it has one. */
  constructor(root, parts, { pacer, board, showRecorded }) {
    Object.assign(this, { root, pacer, board, showRecorded, peek: new Peek(root, parts) });
    if (document.getElementById("kdd-cues")) return;
    document.head.append(make("style", { id: "kdd-cues" }, STYLES.cues));
  }

  /**
   * `anchor` is the cue's element; without one, the figure goes to its opening state. `from` is
   * what was pressed, and `area` is what the text scrolls in, if that is not the whole page.
   */
  follow(anchor, { scrolled = false, area, from = anchor } = {}) {
    const link = anchor?.getAttribute("href") ?? "#set:";
    const play = link.startsWith("#play:") && !(scrolled && prefersStillness());
    this.forget();
    this.#marked = anchor;
    anchor?.setAttribute("aria-current", "true");
    this.waiting = { cue: link, play };
    this.board.pause();
    this.root.dispatchEvent(new Event("kdd-cued", { bubbles: true, composed: true }));
    if (!this.root.classList.contains("kdd-live")) {
      // The end of the run is on show, so Python must not start it again when it comes.
      this.waiting.play = false;
      this.showRecorded(link);
      this.pacer.forget();
      this.pacer.cue(this.waiting);
    } else if (this.board.dragged && !prefersStillness()) this.#travel(link);
    else this.#send();
    if (!scrolled) this.peek.open(from, area);
  }

  #send() {
    const { cue, play } = this.waiting;
    if (!play) this.#timer = setTimeout(this.showRecorded, HEAD_START_MS, cue);
    this.pacer.cue(this.waiting);
  }

  /** Marks in three dimensions do not move in straight lines, so Python draws the way there. */
  #travel(link) {
    const named = link.slice(link.indexOf(":") + 1).split(",").map((pair) => pair.split("="));
    const ways = named.map(([name, value]) => this.board.wayTo(name, Number(value))).filter(Boolean);
    const started = performance.now();
    const advance = () => {
      const share = (performance.now() - started) / TRAVEL_MS;
      if (share >= 1 || !ways.length) return this.#send();
      for (const goTo of ways) goTo((1 - Math.cos(Math.PI * share)) / 2);
      this.#turn = requestAnimationFrame(advance);
    };
    advance();
  }

  /** Take note of a frame that answers a cue. */
  answered({ cued, playTo }) {
    if (!cued || cued !== this.waiting?.cue) return;
    clearTimeout(this.#timer);
    this.waiting = null;
    if (playTo) this.board.playOn(playTo);
  }

  /** The figure no longer shows a cue. */
  forget() {
    clearTimeout(this.#timer);
    cancelAnimationFrame(this.#turn);
    this.#marked?.removeAttribute("aria-current");
    this.#marked = this.waiting = null;
  }
}
