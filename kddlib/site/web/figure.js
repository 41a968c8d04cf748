// A live figure: the view's host, and its links.
import { button, make } from "./status.js";
import { mount } from "./view.js";

export class Figure {
  /** The controls' values and the dragged points, as Python last gave them. */
  state;
  /** A state that waits for the figure to be in Python: from a link, or from before a restart. */
  wanted = null;
  #held = [];
  #connected = false;
  #everConnected = false;
  #listeners = [];

  constructor(python, { figure: key, kind, state }, shareable) {
    Object.assign(this, { python, key, kind, state });
    this.stage = make("div");
    this.remark = make("p", { className: "remark", role: "status" });
    this.element = make("figure", {}, this.stage);
    if (shareable && kind === "explorer") this.element.append(this.#sharing());
    this.element.append(this.remark);
  }

  /** The view measures its element, so call this once that is in the page. */
  mount(opening) {
    const host = {
      send: (request) => (this.#connected ? this.#ask(request) : this.#held.push(request)),
      onMessage: (listener) => this.#listeners.push(listener),
    };
    this.view = mount(this.stage, host, opening);
  }

  /** Python has a new object under this figure's key. */
  async connect() {
    if (!this.view) this.mount(await this.python.call("opening", this.key));
    if (this.wanted) await this.#restore(this.wanted);
    this.wanted = null;
    this.#connected = true;
    const held = this.#held.splice(0);
    if (this.#everConnected) this.view.refresh();
    else for (const request of held) this.#ask(request);
    this.#everConnected = true;
  }

  disconnect() {
    if (this.#connected) this.wanted = this.state;
    this.#connected = false;
  }

  async restore(state) {
    if (this.#connected) await this.#restore(state);
    else this.wanted = state;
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
      return make("iframe", { ...attributes, style: "border: 0" }).outerHTML;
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
