// Brings a figure that is out of sight to the edge of the screen, while the text stays where it is.
const MARGIN = 12;
const SMALLEST_SCALE = 0.6;
/** Above a cue, the figure would cover the text that the reader has just read. */
const PREFERENCE_FOR_BELOW = 1.25;
const ENOUGH_IN_VIEW = 0.97;

/** `area` is the element in which the text scrolls, unless that is the whole page. */
const boundsOf = (area) => area?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };

function shareInView(top, bottom, bounds) {
  const seen = Math.min(bottom, bounds.bottom) - Math.max(top, bounds.top);
  return seen / Math.min(bottom - top, bounds.bottom - bounds.top);
}

export class Peek {
  #listening = null;

  constructor(root, parts) {
    Object.assign(this, { root, parts });
    parts.back.onclick = () => this.close();
  }

  get isOpen() {
    return this.#listening !== null;
  }

  /** Show the figure above or below `link`, unless it can be seen in its own place. */
  open(link, area) {
    this.close();
    const { root, parts } = this;
    const home = root.getBoundingClientRect();
    const from = parts.stage.getBoundingClientRect().top - home.top;
    const to = parts.formulas.getBoundingClientRect().bottom - home.top;
    const isInView = () => {
      const { top } = root.getBoundingClientRect();
      // JupyterLab 4.4 makes a distant cell transparent, and parks it beside those in view.
      const isShown = root.checkVisibility({ checkOpacity: true });
      return isShown && shareInView(top + from, top + to, boundsOf(area)) >= ENOUGH_IN_VIEW;
    };
    if (!home.width || isInView()) return;
    root.style.height = `${home.height}px`;
    // The top layer is free of whatever clips or contains a notebook's cell.
    parts.all.popover = "manual";
    parts.all.showPopover();
    // The cue's sentences arrive later, and may need more lines.
    const pressed = link.getBoundingClientRect();
    const place = () => {
      const covered = this.#place(home, pressed, boundsOf(area));
      if (!covered) return;
      (area ?? window).scrollBy({ top: covered, behavior: "instant" });
      pressed.y -= covered;
    };
    const resizes = new ResizeObserver(place);
    resizes.observe(parts.all);
    place();

    this.#listening = new AbortController();
    this.#listening.signal.onabort = () => resizes.disconnect();
    const options = { capture: true, passive: true, signal: this.#listening.signal };
    const isLeftBehind = () => {
      const { top, bottom } = link.getBoundingClientRect();
      return !(shareInView(top, bottom, boundsOf(area)) > 0);
    };
    addEventListener("scroll", () => (isLeftBehind() || isInView()) && this.close(), options);
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), options);
    const width = innerWidth;
    addEventListener("resize", () => innerWidth === width || this.close(), options);
    addEventListener("beforeprint", () => this.close(), options);
    // Another figure is about to come to the same place.
    addEventListener("kdd-cued", (event) => event.composedPath()[0] === root || this.close(), options);
  }

  close() {
    if (!this.isOpen) return;
    this.#listening.abort();
    this.#listening = null;
    this.parts.all.popover = null;
    this.parts.all.removeAttribute("style");
    this.root.style.height = "";
  }

  /** Gives how far the text must scroll, if even the smallest figure would cover the link. */
  #place(home, link, bounds) {
    const { style } = this.parts.all;
    Object.assign(style, { left: `${home.left}px`, width: `${home.width}px` });
    const [above, below] = [link.top - bounds.top, bounds.bottom - link.bottom];
    const isBeside = link.right < home.left;
    const isAbove = isBeside ? home.top < bounds.top : above > PREFERENCE_FOR_BELOW * below;
    const [edge, clear] = isAbove ? ["top", above] : ["bottom", below];
    const room = isBeside ? bounds.bottom - bounds.top : clear;
    const scale = Math.min(1, (room - MARGIN) / this.parts.all.offsetHeight);
    style[edge] = `${isAbove ? bounds.top : innerHeight - bounds.bottom}px`;
    Object.assign(style, { scale: Math.max(scale, SMALLEST_SCALE), transformOrigin: edge });
    const needed = SMALLEST_SCALE * this.parts.all.offsetHeight + MARGIN;
    if (room >= needed || needed > above + below) return 0;
    return Math.ceil(needed - room) * (isAbove ? -1 : 1);
  }
}
