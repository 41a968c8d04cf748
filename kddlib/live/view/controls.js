// Native, labelled inputs. Each shows the value in use, and reports what the user does to it.
import { prefersStillness } from "./glide.js";
import { JUMP } from "./pacing.js";
import { make, write } from "./shell.js";

const TAP_PIXELS = 8;
const written = (number) => String(Number(number.toPrecision(15))).replace("-", "−");

/** A number as people type it, or else the text, for Python to refuse with a sentence. */
function typed(text) {
  const plain = text.trim().replace("−", "-");
  // A comma before exactly three digits could be either mark.
  const number = Number(/^-?[1-9]\d{0,2},\d{3}$/.test(plain) ? NaN : plain.replace(",", "."));
  return plain && Number.isFinite(number) ? number : text;
}

/**
 * Call `moved` with each position that the user means. A browser moves a slider to any finger that
 * lands on it, so a touch is undone until it proves to be a tap or a sideways drag.
 */
function watchRange(range, moved, undo) {
  let touch = null;
  const accept = () => {
    const position = touch?.position;
    touch = null;
    if (position !== undefined) moved(position);
  };
  range.oninput = () => {
    if (!touch) return moved(range.valueAsNumber);
    touch.position = range.valueAsNumber;
    undo();
  };
  const on = (type, action) => range.addEventListener(type, action, { passive: true });
  on("touchstart", ({ changedTouches: [finger] }) => (touch = { x: finger.screenX, y: finger.screenY }));
  on("touchmove", ({ changedTouches: [finger] }) => {
    if (!touch || touch.scrolls) return;
    const [across, down] = [finger.screenX - touch.x, finger.screenY - touch.y].map(Math.abs);
    if (Math.hypot(across, down) < TAP_PIXELS) return;
    if (across > down) accept();
    else touch.scrolls = true;
  });
  on("pointercancel", () => touch && (touch.scrolls = true));
  on("touchend", () => (touch?.scrolls ? (touch = null) : accept()));
  on("touchcancel", () => (touch = null));
}

/** A slider, and a box in which any number in its range can be typed. */
function slider({ label, stops, low = 0, high, last, step = 1 }, report) {
  const scale = stops ? { max: stops.length - 1 } : { min: low, max: high ?? last, step };
  const range = make("input", { type: "range", ariaLabel: label, min: 0, step: 1, ...scale });
  const box = make("input", { type: "text", ariaLabel: `${label}, as a number`, size: 1 });
  Object.assign(box, { autocomplete: "off", spellcheck: false, enterKeyHint: "done" });
  const name = make("span", { ariaHidden: "true" }, label);
  const element = make("div", { className: `kdd-slider${stops ? " kdd-long" : ""}` }, name, range, box);
  element.style.setProperty("--label", `${label.length}ch`);
  let shown;
  let typing = false;
  const show = (value) => {
    shown = value;
    const gaps = stops?.map((stop) => Math.abs(stop - value));
    range.value = stops ? gaps.indexOf(Math.min(...gaps)) : value;
    range.setAttribute("aria-valuetext", written(value));
    if (typing) return;
    box.value = written(value);
    // It may grow for a long number, but must not resize the slider in the middle of a drag.
    if (!range.matches(":active")) box.style.minWidth = `${box.value.length + 2}ch`;
  };
  const commit = () => {
    if (!typing) return;
    typing = false;
    report(typed(box.value), JUMP);
  };
  watchRange(range, (position) => report(stops ? stops[position] : position), () => show(shown));
  box.oninput = () => (typing = true);
  box.onchange = box.onblur = commit;
  box.addEventListener("keydown", ({ key }) => key === "Enter" && commit());
  box.onfocus = () => box.select();
  return { element, range, box, show };
}

function menu({ label, options }, report) {
  const select = make("select", { ariaLabel: label }, ...options.map((name) => new Option(name)));
  select.onchange = () => report(select.value, JUMP);
  const element = make("label", {}, label, select);
  return { element, show: (value) => (select.value = value) };
}

function toggle({ label }, report) {
  const box = make("input", { type: "checkbox" });
  box.onchange = () => report(box.checked, JUMP);
  return { element: make("label", {}, box, label), show: (value) => (box.checked = value) };
}

const BUILDERS = { slider, steps: slider, menu, switch: toggle };

export class Board {
  #controls = {};
  #values = {};
  #inUse = {};
  #layout = "";
  #steps;
  #player;
  #swungAt = -Infinity;
  /** Whether the user has changed the run since the step last moved. */
  #newRun = false;
  /** The slider that a drag on the picture moves, if any. */
  dragged;

  /** `onTry` hears of whatever the user does. */
  constructor({ controls, more }, pacer, onTry = () => {}) {
    Object.assign(this, { first: controls, more, pacer, onTry });
    this.toggle = make("button", { className: "kdd-toggle", ariaExpanded: "false" }, "More");
    this.toggle.onclick = () => {
      const open = more.parentNode.classList.toggle("kdd-open");
      this.toggle.ariaExpanded = open;
      write(this.toggle, open ? "Less" : "More");
    };
    this.button = make("button", { className: "kdd-play" }, "Play");
    this.button.onclick = () => {
      if (this.#player) return this.pause();
      onTry();
      this.play();
    };
  }

  /** A control that has not changed stays in place, and so keeps the focus. */
  build(described, hasMore) {
    const before = this.#controls;
    this.#controls = {};
    for (const spec of described.filter(({ type }) => type in BUILDERS)) {
      const { name } = spec;
      const key = JSON.stringify(spec);
      if (spec.type === "steps") this.#steps = spec;
      this.#controls[name] = before[name]?.key === key ? before[name] : this.#make(spec, key);
      if (spec.by_drag) this.dragged = this.#controls[name].range;
      if (this.#controls[name] !== before[name]) {
        before[name]?.element.replaceWith(this.#controls[name].element);
      }
    }
    if (this.#layout === (this.#layout = Object.keys(this.#controls).join() + ";")) return;
    const all = Object.values(this.#controls);
    const elements = (more) => all.filter((each) => each.more === more).map((each) => each.element);
    this.first.replaceChildren(...elements(false));
    this.more.replaceChildren(...elements(true));
    if (hasMore || elements(true).length) this.first.append(this.toggle);
  }

  #make(spec, key) {
    const control = BUILDERS[spec.type](spec, (value, flags) => {
      if (spec.type === "steps") this.pause();
      this.changedByHand();
      this.#move(spec.name, value, flags);
    });
    if (spec.type === "steps") {
      control.element.classList.add("kdd-long", "kdd-steps");
      control.element.append(this.button);
      control.box.addEventListener("focus", () => this.pause());
    }
    if (spec.name in this.#values) control.show(this.#values[spec.name]);
    return { ...control, key, more: spec.more };
  }

  show({ values = {}, lastSteps = {} }) {
    for (const [name, last] of Object.entries(lastSteps)) this.#controls[name].range.max = last;
    Object.assign(this.#values, values);
    for (const name in { ...lastSteps, ...values }) this.#controls[name]?.show(this.#values[name]);
  }

  /** Python has answered every change so far. */
  confirm() {
    this.#inUse = { ...this.#values };
  }

  /** Take back the changes that Python has not answered. */
  revert() {
    this.show({ values: this.#inUse });
  }

  changedByHand() {
    this.#newRun = true;
    this.onTry();
  }

  #move(name, value, flags) {
    if (name === this.#steps?.name) {
      this.#newRun = false;
      this.#swing();
    }
    this.pacer.change(name, value, flags);
    const control = this.#controls[name];
    if (typeof value === typeof this.#values[name]) control.show((this.#values[name] = value));
  }

  /** A function that moves a plain slider a share of the way to `value`, if there is a way. */
  wayTo(name, value) {
    const { range, element } = this.#controls[name] ?? {};
    const from = this.#values[name];
    if (!range || element.matches(".kdd-long") || !Math.abs(value - from)) return null;
    return (share) => {
      range.value = from + share * (value - from);
      this.#move(name, range.valueAsNumber);
    };
  }

  /** How far the picture should have swung to the current step, from 0 to 1. */
  progress() {
    const share = (performance.now() - this.#swungAt) / 1000 / this.#steps?.swing_seconds;
    return share < 1 ? (1 - Math.cos(Math.PI * share)) / 2 : 1;
  }

  #swing() {
    if (!this.#steps.swing_seconds || prefersStillness()) return;
    const started = (this.#swungAt = performance.now());
    const turn = () => {
      if (this.#swungAt !== started) return;
      if (this.progress() < 1) requestAnimationFrame(turn);
      this.pacer.want();
    };
    requestAnimationFrame(turn);
  }

  get playing() {
    return Boolean(this.#player);
  }

  /** Play on up to a step. From the end, or after a change by hand, it starts again from 0. */
  play(to = Infinity) {
    const { name, per_second } = this.#steps;
    const last = () => Math.min(to, Number(this.#controls[name].range.max));
    let due = performance.now();
    const advance = (restart) => {
      const step = restart || this.#newRun ? 0 : this.#values[name] + 1;
      // Play waits for its frames: no step is taken until the one before it has been sent.
      const waits = this.pacer.wanted;
      if (!waits) {
        if (step <= last()) this.#move(name, step, { skippable: false, hurried: false });
        if (step >= last()) return this.pause();
      }
      due = Math.max(due + 1000 / per_second, performance.now());
      this.#player = setTimeout(advance, due - performance.now(), restart && waits);
    };
    this.pause();
    write(this.button, "Pause");
    advance(this.#values[name] >= last());
  }

  /** Code that presses Play means the run as it stands. */
  playOn(to) {
    this.#newRun = false;
    this.play(to);
  }

  pause() {
    this.#player = clearTimeout(this.#player);
    write(this.button, "Play");
  }
}
