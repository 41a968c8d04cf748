// The picture and its words, painted at most once per refresh of the display.
import { isDark, onDark, svgOnDark } from "./dark.js";
import { Glide, prefersStillness } from "./glide.js";
import { write } from "./shell.js";
import { writeTerms } from "./terms.js";

const SPEECH_DELAY_MS = 700;
const attributeNames = (node) => node.getAttributeNames?.().join();

/** Make `old` equal to `next` in place, which spares the browser most of its style and layout. */
function morph(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName || attributeNames(old) !== attributeNames(next)) {
    return old.replaceWith(next);
  }
  if (old.nodeType === Node.TEXT_NODE) return void (old.data = next.data);
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const children = [...next.childNodes];
  while (old.childNodes.length > children.length) old.lastChild.remove();
  children.forEach((child, at) => {
    if (old.childNodes[at]) morph(old.childNodes[at], child);
    else old.append(child);
  });
}

export class Picture {
  #parser = document.createElement("template");
  #frames = [];
  #painted = false;
  #speech;
  #isDark = false;
  /** What is on show, as Python gave it. */
  #shown = { layers: {}, formulas: "", terms: {} };

  constructor(parts) {
    this.parts = parts;
    this.glide = new Glide(parts.picture);
    // At one width the words may grow but never shrink, so that the page below holds still.
    let width;
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      const resized = width !== (width = contentRect.width);
      const height = `${contentRect.height}px`;
      requestAnimationFrame(() => (parts.room.style.minHeight = resized ? "" : height));
    });
    this.observer.observe(parts.room);
  }

  /** Replies often arrive in pairs, so one may wait for the next refresh. Play's all wait. */
  queue(frame, playing) {
    frame.played = playing || this.#frames.at(-1)?.played;
    if (this.#frames.length >= 2 && (!frame.played || document.hidden)) {
      const dropped = this.#frames.pop();
      frame = { ...dropped, ...frame, layers: { ...dropped.layers, ...frame.layers } };
    }
    this.#frames.push(frame);
    this.#next();
  }

  followTheme(dark = isDark(this.parts.all)) {
    if (dark === this.#isDark) return;
    this.#isDark = dark;
    this.parts.stage.classList.toggle("kdd-dark", dark);
    this.paint({ ...this.#shown });
  }

  #next() {
    if (this.#painted || !this.#frames.length) return;
    this.paint(this.#frames.shift());
    this.#painted = true;
    requestAnimationFrame(() => {
      this.#painted = false;
      this.#next();
    });
  }

  /** Paint at once, in place of any frames that wait. */
  replace(frame) {
    this.#frames = [];
    this.paint(frame);
  }

  paint(frame) {
    const { stage, picture, formulas, speech } = this.parts;
    const { size = this.#shown.size, layers = {} } = frame;
    const isResized = String(size) !== String(this.#shown.size);
    if (isResized) stage.style.height = `calc(${size[1]}px * var(--kdd-zoom, 1))`;
    const changed = Object.entries(layers);
    if (frame.glide && !isResized && !prefersStillness()) this.glide.through(() => this.#draw(changed));
    else if (changed.length) {
      this.glide.finish();
      this.#draw(changed);
    }
    const shown = Object.assign(this.#shown, { size, layers: { ...this.#shown.layers, ...layers } });
    if ("formulas" in frame || "terms" in frame) {
      Object.assign(shown, { formulas: frame.formulas ?? shown.formulas, terms: frame.terms ?? shown.terms });
      writeTerms(formulas, shown.formulas, shown.terms, this.#isDark ? onDark : String);
    }
    for (const part of ["notes", "details", "error", "printed", "notice"]) {
      if (part in frame) write(this.parts[part], frame[part]);
    }
    if (!frame.description) return;
    const opening = !picture.ariaLabel;
    picture.ariaLabel = frame.description;
    clearTimeout(this.#speech);
    if (!opening) this.#speech = setTimeout(write, SPEECH_DELAY_MS, speech, frame.description);
  }

  #draw(layers) {
    for (const [index, svg] of layers) {
      this.#parser.innerHTML = `<div>${this.#isDark ? svgOnDark(svg) : svg}</div>`;
      morph(this.parts.picture.children[index], this.#parser.content.firstChild);
    }
  }
}
