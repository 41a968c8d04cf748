// A live figure: the view's host, and its links.
import { button, make, write } from "./status.js";
import { mount } from "./view.js";

const LINK_WAITS = "This is not the link's picture yet: its settings show once Python has loaded.";
const LINK_DIFFERS =
  "This figure runs your own saved edits, so it may differ from the sender's. Reset undoes an edit.";

/** A cue's whole frame, from the differences that runtime/cue_stills.py has recorded. */
function stillOf(opening, link, isNarrow) {
  const size = isNarrow ? "narrow" : "wide";
  const changes = opening.cues?.stills[link]?.[size];
  if (!changes) return null;
  const layers = { ...opening[size].layers };
  for (const [layer, places] of Object.entries(changes.layers)) {
    layers[layer] = places.map((place) => opening.cues.marks[place]).join("");
  }
  return { ...opening[size], ...changes, layers };
}

export class Figure {
  /** The controls' values and the dragged points, as Python last gave them. */
  state;
  /** The `state` in which the visitor last left it, and its `origin` then. See runtime/kernel.py. */
  kept = null;
  /** A link's state, while it waits for the figure to be in Python. */
  wanted = null;
  /** Whether its state is the visitor's own, or a link's, which scrolling must leave alone. */
  isOwn = false;
  /** The links of the cues that Predicts wait for. The event "moved" lists those that are done. */
  experiments = new Set();
  #wasScrolled = false;
  #origin;
  #connected = false;
  #listeners = [];
  #circumstances = {};

  constructor(python, { figure: key, kind, name, state, opening }, shareable) {
    Object.assign(this, { python, key, kind, name, state });
    this.stage = make("div");
    this.remark = make("p", { className: "remark", role: "status" });
    this.element = make("figure", { className: kind }, this.remark, this.stage);
    // A figure that only the visitor's own code has made is not on the receiver's page.
    if (shareable && opening && kind === "explorer") this.element.prepend(this.#sharing());
    this.element.addEventListener("kdd-tried", () => (this.isOwn = true));
  }

  /** The view measures its element, so call this once that is in the page. */
  mount(opening) {
    const host = {
      // What is asked too early is dropped: `connect` has the view ask afresh.
      send: (request) => this.#connected && this.#ask(request),
      onMessage: (listener) => (this.#listeners = [listener]),
      // The build ran the lesson's code, so its stills say nothing about the visitor's own.
      recorded: (link, isNarrow) => !(this.#connected && this.#circumstances.edited) && stillOf(opening, link, isNarrow),
    };
    this.opening = opening;
    this.view = mount(this.stage, host, opening);
  }

  /** Python has a new object under this figure's key, which `output` describes. */
  async connect({ origin, state }) {
    this.#origin = origin;
    this.state = state;
    if (!this.view) this.mount({ kind: this.kind });
    if (this.wanted !== null) await this.#restore();
    this.#connected = true;
    this.view.status("");
    this.view.refresh();
    this.element.dispatchEvent(new Event("ran"));
  }

  /** Follow a cue. See `Cues.follow` in the view. */
  cue(anchor, options) {
    this.isOwn = false;
    this.#wasScrolled = options.scrolled;
    this.wanted = null;
    this.explain({ linked: false, problem: "" });
    // Share works before Python has answered.
    const still = this.opening.cues?.stills[anchor?.getAttribute("href")];
    if (!this.#connected) this.state = (still ?? this.opening.cues?.stills["#set:"])?.state ?? this.state;
    this.view?.cue(anchor, options);
  }

  disconnect() {
    this.#connected = false;
  }

  /** Its cell has failed. */
  fail(reason) {
    this.disconnect();
    this.view?.status(reason.replace(/\nline \d+: .*/, "").replaceAll("\n", ". "));
  }

  close() {
    this.disconnect();
    this.view?.close();
    this.view = null;
  }

  /** Take a link's state. */
  async restore(state) {
    this.wanted = state;
    this.isOwn = true;
    this.view?.forgetCue();
    this.explain({ linked: true, problem: "" });
    if (!this.#connected) return;
    await this.#restore();
    // This also stops Play.
    this.view.refresh();
  }

  /** Say why the picture may not be the one that a link's sender saw. */
  explain(changes) {
    const { linked, edited, problem } = Object.assign(this.#circumstances, changes);
    const remarks = [problem, this.wanted !== null && LINK_WAITS, linked && edited && LINK_DIFFERS];
    write(this.remark, remarks.filter(Boolean).join(" "));
  }

  receive({ message, state }) {
    this.state = state;
    for (const listener of this.#listeners) listener(message);
  }

  async #ask(request) {
    const reply = await this.python.call("answer", this.key, request, [...this.experiments]);
    if (!reply) return;
    const hasMoved = JSON.stringify(reply.state) !== JSON.stringify(this.state);
    if (hasMoved) this.kept = { origin: this.#origin, state: reply.state };
    // The frame that follows a skipped one is the first to know what the move has done.
    if (hasMoved || (request.retry && !request.fresh)) {
      const done = this.#wasScrolled && !this.isOwn ? [] : reply.done;
      this.element.dispatchEvent(new CustomEvent("moved", { bubbles: true, detail: done }));
    }
    this.receive(reply);
  }

  async #restore() {
    const state = this.wanted;
    const problem = await this.python.call("restore", this.key, state);
    if (!problem) this.kept = { origin: this.#origin, state };
    if (this.wanted === state) this.wanted = null;
    this.explain({ problem: problem && `These settings do not fit the figure. ${problem}` });
  }

  #sharing() {
    const link = (more) => {
      const state = JSON.stringify(this.wanted ?? this.state);
      const values = new URLSearchParams({ figure: this.key, state, ...more });
      return new URL(`#${values}`, location).href;
    };
    const frame = () => {
      const height = Math.max(Math.ceil(this.stage.offsetHeight) + 90, 560);
      const attributes = { src: link({ embed: 1 }), title: document.title, width: "100%", height };
      return make("iframe", { ...attributes, loading: "lazy", style: "border: 0" }).outerHTML;
    };
    const outcome = make("p", { role: "status" });
    const copy = async (text) => {
      const field = make("input", { value: text, readOnly: true, ariaLabel: "Text to copy" });
      try {
        await navigator.clipboard.writeText(text);
        outcome.replaceChildren("Copied, with the controls and points but no code. ", field);
      } catch {
        outcome.replaceChildren("Copy this: ", field);
        field.select();
      }
    };
    const links = button("Copy link", () => copy(link()));
    const frames = button("Copy <iframe>", () => copy(frame()));
    const menu = make("div", {}, links, frames, outcome);
    const show = (open) => {
      share.ariaExpanded = open;
      menu.hidden = !open;
      outcome.replaceChildren();
    };
    const share = button("Share", () => show(menu.hidden));
    const sharing = make("div", { className: "sharing" }, share, menu);
    addEventListener("pointerdown", ({ target }) => sharing.contains(target) || show(false), true);
    sharing.onkeydown = ({ key }) => {
      if (key !== "Escape") return;
      show(false);
      share.focus();
    };
    show(false);
    return sharing;
  }
}
