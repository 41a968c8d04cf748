// The browser's half of the canvas: it paces requests, shows frames, and reports pointer and keys.
//
// ipywidgets sends a slider's next value only once the kernel has answered the last one, which
// ties the frame rate to the round trip. So this reads the controls itself and keeps several
// requests under way, no faster than the kernel draws.
const MAX_UNDER_WAY = 10;
const PATIENCE_MS = 1000;
const WAITING = "Waiting for the kernel. If it was restarted, run this cell again.";
const DEAD = "The kernel has stopped or restarted. Run this cell again.";

const TOOLS = {
  add: ["Add point", "a"],
  remove: ["Remove", "Delete"],
  flip: ["Flip class", "f"],
  undo: ["Undo", "z"],
  reset: ["Reset", "r"],
};
const KEYS = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([tool, [, key]]) => [key, [tool]])),
  Backspace: ["remove"],
  n: ["next", 1],
  p: ["next", -1],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_HELP =
  "N and P select a point, arrows move it (Shift: further). " +
  "A add, Delete remove, F flip, Z undo, R reset.";

let tabIcon, tabIconTimer;

/** JupyterLab swaps the tab's icon, and fetches it, twice per message. That costs frames. */
function holdTabIcon() {
  tabIcon = document.querySelector("link.busy.favicon:not([rel=icon])") ?? tabIcon;
  tabIcon?.classList.remove("favicon");
  clearTimeout(tabIconTimer);
  tabIconTimer = setTimeout(() => tabIcon?.classList.add("favicon"), PATIENCE_MS);
}

/** The one request loop of a model, however many views it has. */
class Link {
  views = new Set();
  controls = {};
  shown = { layers: {} };
  #client = Math.random().toString(36).slice(2);
  #known = {};
  #changes = {};
  #changedFor = {};
  #edits = [];
  #frames = [];
  #sent = 0;
  #answered = 0;
  #sentAt = 0;
  #costMs = 0;
  #wanted = false;
  #fresh = true;
  #retry = false;
  #keep = false;
  #halted = false;
  #painted = false;
  #timers = {};

  constructor(model) {
    this.model = model;
    this.setup = model.get("setup");
    model.on("msg:custom", (reply) => this.#receive(reply));
    model.on("comm_live_update", () => this.#status(DEAD));
  }

  /** Note a control's setting, and ask for a frame if it is new. */
  read(name) {
    const setting = this.controls[name].get(this.setup.controls[name].trait);
    if (setting === this.#known[name]) return;
    this.#known[name] = setting;
    if (name === "play") return this.#play(setting);
    this.#changes[name] = setting;
    this.#changedFor[name] = this.#sent + 1;
    this.#want();
  }

  edit(edit) {
    if (edit[0] === "move" && this.#edits.at(-1)?.[0] === "move") this.#edits.pop();
    this.#edits.push(edit);
    this.#want();
  }

  /** Ask for every layer, with every setting. */
  refresh() {
    const { play, ...settings } = this.#known;
    this.#changes = settings;
    this.#fresh = true;
    this.#want();
  }

  stop() {
    Object.values(this.#timers).forEach(clearTimeout);
    this.#known.play = undefined;
  }

  #want() {
    this.#wanted = true;
    this.#halted = false;
    // Asking at once puts the request ahead of the control's own message to the kernel.
    if (this.views.size) this.#ask();
  }

  #after(name, ms, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, ms);
  }

  #ask() {
    if (!this.#wanted) return;
    const underWay = this.#sent - this.#answered;
    const idleMs = performance.now() - this.#sentAt;
    // A dropped connection loses replies, so a full pipe is tried again after a long silence.
    if (underWay >= MAX_UNDER_WAY && idleMs < 5 * PATIENCE_MS) return;
    if (underWay && idleMs < this.#costMs) {
      return this.#after("pace", this.#costMs - idleMs, () => this.#ask());
    }
    if (!underWay) this.#after("wait", PATIENCE_MS, () => this.#status(WAITING));
    holdTabIcon();
    this.#sentAt = performance.now();
    this.model.send({
      client: this.#client,
      id: ++this.#sent,
      sent: this.#sentAt,
      changes: this.#changes,
      edits: this.#edits,
      alone: !underWay,
      fresh: this.#fresh,
      retry: this.#retry,
      keep: this.#keep,
    });
    this.#changes = {};
    this.#edits = [];
    this.#wanted = this.#fresh = this.#retry = this.#keep = false;
  }

  #receive(reply) {
    if (!reply.skipped) this.#queue(reply);
    // Replies go to every browser tab on this kernel.
    if (reply.client !== this.#client) return;
    const lostSome = reply.id !== this.#answered + 1;
    this.#answered = reply.id;
    this.#costMs = reply.cost ?? this.#costMs;
    for (const [name, settings] of Object.entries(reply.adjust ?? {})) {
      const touchedSince = this.#changedFor[name] > reply.id;
      const { value, index, ...limits } = settings;
      this.#assign(name, touchedSince ? limits : settings);
    }
    if (reply.interrupted) {
      this.#halted = true;
      this.#wanted = false;
      this.#move("play", false);
    }
    const idle = this.#answered === this.#sent;
    if (reply.skipped && idle && !this.#halted) this.#wanted = this.#retry = true;
    this.#status("");
    if (idle) clearTimeout(this.#timers.wait);
    else this.#after("wait", PATIENCE_MS, () => this.#status(WAITING));
    if (lostSome) this.refresh();
    this.#ask();
  }

  /** Put a control where the kernel says, without asking for that frame again. */
  #assign(name, settings) {
    const { trait } = this.setup.controls[name];
    if (trait in settings) this.#known[name] = settings[trait];
    this.controls[name].set(settings);
    // The kernel already knows. Its copy of the control matters only after a page reload.
    this.#after(`save ${name}`, PATIENCE_MS / 2, () => this.controls[name].save_changes());
  }

  /** Move a control as the user would. */
  #move(name, value) {
    this.controls[name]?.set("value", value);
    this.controls[name]?.save_changes();
  }

  #play(playing) {
    const { step, play } = this.controls;
    clearTimeout(this.#timers.play);
    play.set({ description: playing ? "Pause" : "Play", icon: playing ? "pause" : "play" });
    if (!playing) return;
    let due = performance.now();
    const advance = (to) => {
      // Play waits for its frames: no step is taken until the one before it has been sent.
      if (!this.#wanted) {
        if (to > step.get("max")) return this.#move("play", false);
        this.#keep = true;
        this.#move("step", to);
      }
      due = Math.max(due + this.setup.stepMs, performance.now());
      this.#after("play", due - performance.now(), () => advance(step.get("value") + 1));
    };
    advance(step.get("value") < step.get("max") ? step.get("value") + 1 : 0);
  }

  /** Replies often arrive in pairs, so one may wait for the next refresh. Play's all wait. */
  #queue(frame) {
    frame.played = this.#known.play || this.#frames.at(-1)?.played;
    if (this.#frames.length >= 2 && !frame.played) {
      const dropped = this.#frames.pop();
      frame = { ...dropped, ...frame, layers: { ...dropped.layers, ...frame.layers } };
    }
    this.#frames.push(frame);
    this.#paint();
  }

  #paint() {
    if (this.#painted || !this.#frames.length) return;
    const frame = this.#frames.shift();
    this.shown = { ...this.shown, ...frame, layers: { ...this.shown.layers, ...frame.layers } };
    for (const view of this.views) view.paint(this.shown, frame.layers ?? {});
    this.#painted = true;
    requestAnimationFrame(() => {
      this.#painted = false;
      this.#paint();
    });
  }

  #status(text) {
    for (const view of this.views) view.write("status", text);
  }
}

const PARSER = document.createElement("template");
const names = (node) => node.getAttributeNames?.().join();

/** Make `old` equal to `next` in place, which spares the browser most of its style and layout. */
function morph(old, next) {
  if (old.isEqualNode(next)) return;
  if (old.nodeName !== next.nodeName || names(old) !== names(next)) return old.replaceWith(next);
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

/** One picture with its words. A shadow root keeps the page's styles and MathJax out. */
class View {
  #speech;

  constructor(link, el, signal) {
    const { width, height, tools } = link.setup;
    this.link = link;
    this.signal = signal;
    this.host = el.appendChild(document.createElement("div"));
    this.root = this.host.attachShadow({ mode: "open" });
    this.root.innerHTML = `<style>${link.model.get("_css")}</style>
      <div class="kdd-stage" style="aspect-ratio: ${width} / ${height}">
        <div class="kdd-picture" role="img"><div></div><div></div><div></div></div>
        <div class="kdd-pad" role="application" tabindex="0" hidden
          aria-label="The points in the plot. ${KEY_HELP}"></div>
        <div class="kdd-status" role="status"></div>
      </div>
      <div class="kdd-tools"></div>
      <div class="kdd-words">
        <div class="kdd-formulas"></div><div class="kdd-notes"></div>
        <div class="kdd-error" role="alert"></div>
      </div>
      <div class="kdd-speech" aria-live="polite"></div>`;
    this.parts = Object.fromEntries(
      [...this.root.querySelectorAll("[class]")].map((part) => [part.className.slice(4), part]),
    );
    if (tools.length) this.#offer(tools);
    // The words may grow but never shrink, so that the page below holds still.
    const { words } = this.parts;
    new ResizeObserver(([{ contentRect }]) => {
      words.style.minHeight = `${contentRect.height}px`;
    }).observe(words);
  }

  write(part, text = "") {
    const node = this.parts[part].firstChild ?? this.parts[part].appendChild(new Text());
    if (node.data !== text) node.data = text;
  }

  paint(frame, layers) {
    const { picture, pad } = this.parts;
    for (const [index, svg] of Object.entries(layers)) {
      PARSER.innerHTML = `<div>${svg}</div>`;
      morph(picture.children[index], PARSER.content.firstChild);
    }
    for (const part of ["formulas", "notes", "error"]) this.write(part, frame[part]);
    picture.ariaLabel = frame.description;
    if (frame.editable?.length && pad.hidden) this.#cover(frame.editable);
    if (this.host.className) {
      clearTimeout(this.#speech);
      this.#speech = setTimeout(() => this.write("speech", frame.description), 700);
    } else {
      this.host.className = "kdd-live";
      mendSliders(this.host.closest(".kdd-explorer"), this.link, this.signal);
    }
  }

  /** Only the panels with points take touches, so the rest of the picture scrolls the page. */
  #cover(boxes) {
    const { width, height } = this.link.setup;
    const [left, bottom, , tall] = boxes[0];
    const right = boxes.at(-1)[0] + boxes.at(-1)[2];
    const [across, up] = [(x) => `${(100 * x) / width}%`, (y) => `${(100 * y) / height}%`];
    const place = { left: across(left), bottom: up(bottom), width: across(right - left) };
    Object.assign(this.parts.pad.style, place, { height: up(tall) });
    this.parts.pad.hidden = false;
  }

  #offer(tools) {
    const { link } = this;
    const { pad, stage, tools: bar } = this.parts;
    for (const tool of tools) {
      const button = bar.appendChild(document.createElement("button"));
      [button.textContent, button.title] = [TOOLS[tool][0], `In the plot, press ${TOOLS[tool][1]}`];
      button.onclick = () => link.edit([tool]);
    }
    const help = bar.appendChild(document.createElement("span"));
    help.textContent = "Drag a point; double-click to add one. Keys: N next point, arrows move it.";

    let box, pressed;
    const at = ({ clientX, clientY }) => {
      const scale = link.setup.width / box.width;
      return [(clientX - box.left) * scale, (box.bottom - clientY) * scale];
    };
    pad.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      box = stage.getBoundingClientRect();
      pressed = event;
      pad.setPointerCapture(event.pointerId);
      const reach = ((event.pointerType === "touch" ? 28 : 16) * link.setup.width) / box.width;
      link.edit(["grab", ...at(event), reach]);
    };
    pad.onpointermove = (event) => {
      if (!pad.hasPointerCapture(event.pointerId)) return;
      // The tremor of a click is not a drag.
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < 3) return;
      pressed = null;
      link.edit(["move", ...at(event)]);
    };
    pad.onlostpointercapture = () => link.edit(["drop"]);
    pad.ondblclick = (event) => link.edit(["add", ...at(event)]);
    // JupyterLab would take the focus for the cell, and with it the keys.
    pad.onmousedown = (event) => event.stopPropagation();
    pad.onkeydown = (event) => {
      const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
      const stride = ARROWS[key]?.map((part) => part * (event.shiftKey ? 25 : 5));
      const edit = stride ? ["nudge", ...stride] : KEYS[key];
      if (!edit || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
      event.preventDefault();
      event.stopPropagation();
      link.edit(edit);
    };
  }
}

/** ipywidgets gives a slider's handle no name, and lets its keys and focus go to the notebook. */
function mendSliders(explorer, link, signal) {
  if (!explorer) return;
  const name = () => {
    for (const slider of explorer.querySelectorAll(".widget-slider")) {
      const handle = slider.querySelector("[role=slider]");
      if (!handle) continue;
      handle.ariaLabel = slider.querySelector(".widget-label").textContent;
      const readout = slider.querySelector(".widget-readout");
      if (readout !== document.activeElement) handle.ariaValueText = readout.textContent;
      readout.tabIndex = -1;
    }
  };
  const observer = new MutationObserver(name);
  observer.observe(explorer, { subtree: true, childList: true });
  signal.addEventListener("abort", () => observer.disconnect());
  name();
  const keepKey = (event) => {
    if (event.key in ARROWS || ["Home", "End", " "].includes(event.key)) event.stopPropagation();
    if (event.key !== "Enter" || event.shiftKey || event.ctrlKey) return;
    event.stopPropagation();
    if (!event.target.matches(".widget-readout")) return;
    event.preventDefault();
    event.target.parentNode.querySelector("[role=slider]").focus();
  };
  // A slider over a list offers its reading for typing, but ignores what is typed.
  const takeTyped = ({ target }) => {
    if (!target.matches(".widget-readout")) return;
    const label = target.parentNode.querySelector(".widget-label").textContent;
    const control = Object.values(link.controls).find((each) => each.get("description") === label);
    const options = control?.get("_options_labels");
    if (!options) return;
    const parse = (text) => parseFloat(text.replace("−", "-").replace(",", "."));
    const misses = options.map((option) => Math.abs(parse(option) - parse(target.textContent)));
    if (!isNaN(misses[0])) control.set("index", misses.indexOf(Math.min(...misses)));
    control.save_changes();
    target.textContent = options[control.get("index")];
  };
  explorer.addEventListener("focusout", takeTyped, { signal });
  explorer.addEventListener("keydown", keepKey, { signal });
  const keepFocus = ({ target }) => {
    const handle = target.closest(".slider-container")?.querySelector("[role=slider]");
    addEventListener("pointerup", () => setTimeout(() => handle?.focus()), { once: true });
  };
  explorer.addEventListener("pointerdown", keepFocus, { signal, capture: true });
}

export default () => {
  let link;
  return {
    initialize({ model }) {
      link = new Link(model);
      return () => link.stop();
    },
    async render({ el, host, signal }) {
      const names = Object.keys(link.setup.controls);
      for (const [name, { ref }] of Object.entries(link.setup.controls)) {
        link.controls[name] = await host.getModel(ref);
      }
      const view = new View(link, el, signal);
      for (const name of names) {
        link.controls[name].on(`change:${link.setup.controls[name].trait}`, () => link.read(name));
        link.read(name);
      }
      link.views.add(view);
      link.refresh();
      return () => {
        link.views.delete(view);
        if (!link.views.size) link.stop();
      };
    },
  };
};
