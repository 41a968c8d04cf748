// A live figure: the view's host, and its links.
import ON_A_SLIDE from "./slide-figure.css" with { type: "text" };
import { button, make } from "./status.js";
import { mount } from "./view.js";

export class Figure {
  /** The controls' values and the dragged points, as Python last gave them. */
  state;
  /** A state that waits for the figure to be in Python: from a link, or from before a restart. */
  wanted = null;
  #connected = false;
  #listeners = [];

  constructor(python, { figure: key, kind, name, state }, shareable) {
    Object.assign(this, { python, key, kind, name, state });
    this.stage = make("div");
    this.remark = make("p", { className: "remark", role: "status" });
    this.element = make("figure", {}, this.stage);
    if (shareable && kind === "explorer") this.element.append(this.#sharing());
    this.element.append(this.remark);
  }

  /** The view measures its element, so call this once that is in the page. */
  mount(opening) {
    const host = {
      // What is asked too early is dropped: `connect` has the view ask afresh.
      send: (request) => this.#connected && this.#ask(request),
      onMessage: (listener) => this.#listeners.push(listener),
    };
    this.view = mount(this.stage, host, opening);
    const slide = this.element.closest(".slides > section");
    if (!slide || !opening.wide) return;
    // deck.css lays a slide out by its picture's height, and the width that its panels need.
    slide.style.setProperty("--tall", `${opening.wide.size[1]}px`);
    slide.style.setProperty("--unstacked", `${opening.wide.stacksBelow}px`);
    this.stage.firstChild.shadowRoot.append(make("style", {}, ON_A_SLIDE));
  }

  /** Python has a new object under this figure's key. */
  async connect() {
    if (!this.view) this.mount(await this.python.call("opening", this.key));
    const { wanted } = this;
    if (wanted !== null) await this.#restore(wanted);
    if (this.wanted === wanted) this.wanted = null;
    this.#connected = true;
    this.view.refresh();
  }

  disconnect() {
    if (this.#connected) this.wanted = this.state;
    this.#connected = false;
  }

  async restore(state) {
    this.wanted = state;
    // This also stops Play.
    if (this.#connected) await this.connect();
  }

  receive({ message, state }) {
    this.state = state;
    for (const listener of this.#listeners) listener(message);
  }

  async #ask(request) {
    const reply = await this.python.call("answer", this.key, request);
    if (reply) this.receive(reply);
  }

  async #restore(state) {
    const problem = await this.python.call("restore", this.key, state);
    this.remark.textContent = problem ? `These settings do not fit the figure. ${problem}` : "";
  }

  #sharing() {
    const link = (more) => {
      const state = JSON.stringify(this.wanted ?? this.state);
      const values = new URLSearchParams({ figure: this.key, state, ...more });
      return new URL(`#${values}`, location).href;
    };
    const frame = () => {
      const height = Math.ceil(this.stage.offsetHeight) + 90;
      const attributes = { src: link({ embed: 1 }), title: document.title, width: "100%", height };
      return make("iframe", { ...attributes, loading: "lazy", style: "border: 0" }).outerHTML;
    };
    const links = button("Copy link", () => this.#copy(link()));
    const frames = button("Copy <iframe>", () => this.#copy(frame()));
    return make("div", { className: "tools sharing" }, links, frames);
  }

  async #copy(text) {
    const field = make("input", { value: text, readOnly: true, ariaLabel: "Text to copy" });
    try {
      await navigator.clipboard.writeText(text);
      this.remark.replaceChildren("Copied, with the controls and points but no code. ", field);
    } catch {
      this.remark.replaceChildren("Copy this: ", field);
      field.select();
    }
  }
}
