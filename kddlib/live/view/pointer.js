// Turns the mouse, a finger, keys and buttons into edits, in the picture's own pixels.
import { make, write } from "./shell.js";

const TOOLS = {
  add: ["Add point", "A"],
  remove: ["Remove", "Delete"],
  flip: ["Flip class", "F"],
  undo: ["Undo", "Z"],
  reset: ["Reset", "R"],
};
const KEYS = {
  ...Object.fromEntries(Object.entries(TOOLS).map(([tool, [, key]]) => [key.toLowerCase(), [tool]])),
  backspace: ["remove"],
  n: ["next", 1],
  p: ["next", -1],
};
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_HELP =
  "N and P select the next and the previous point. The arrow keys move it, and Shift moves it further.";
const MOUSE_REACH = 16;
const FINGER_REACH = 22;

export class Pointer {
  #size = [1, 1];
  #targets = [];

  /** `send` takes an edit, as ../editor.py reads it. */
  constructor(parts, send) {
    Object.assign(this, { parts, send });
    const { pad } = parts;
    let pressed;
    pad.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      const finger = event.pointerType === "touch";
      if (finger && !this.#isOnTarget(event, FINGER_REACH)) return;
      pressed = event;
      pad.setPointerCapture(event.pointerId);
      send(["grab", ...this.#at(event), finger ? FINGER_REACH + 2 : MOUSE_REACH]);
    };
    pad.onpointermove = (event) => {
      if (pressed === undefined) {
        return void (pad.style.cursor = this.#isOnTarget(event, MOUSE_REACH) ? "grab" : "");
      }
      // The tremor of a click is not a drag.
      if (pressed && Math.hypot(event.x - pressed.x, event.y - pressed.y) < 3) return;
      pressed = null;
      send(["move", ...this.#at(event)]);
    };
    pad.onlostpointercapture = () => {
      if (pressed !== undefined) send(["drop"]);
      pressed = undefined;
    };
    // A swipe scrolls the page, unless it starts on a point.
    const holdPage = (event) => {
      if (!this.#isOnTarget(event.touches[0], FINGER_REACH)) return;
      event.preventDefault();
      pad.focus({ preventScroll: true });
    };
    pad.addEventListener("touchstart", holdPage, { passive: false });
    pad.ondblclick = (event) => send(["add", ...this.#at(event), MOUSE_REACH / 2]);
    pad.onkeydown = (event) => {
      const key = event.key.toLowerCase();
      const stride = ARROWS[event.key]?.map((part) => part * (event.shiftKey ? 25 : 5));
      const edit = stride ? ["nudge", ...stride] : KEYS[key];
      if (!edit || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
      event.preventDefault();
      send(edit);
    };
  }

  show({ size, pads, targets, tools }) {
    this.#size = size ?? this.#size;
    this.#targets = targets ?? this.#targets;
    if (pads) this.#cover(pads);
    if (tools && !this.parts.tools.firstChild) this.#offer(tools);
  }

  #at({ clientX, clientY }) {
    const { left, top, width, height } = this.parts.stage.getBoundingClientRect();
    return [((clientX - left) * this.#size[0]) / width, ((clientY - top) * this.#size[1]) / height];
  }

  #isOnTarget(event, reach) {
    const [x, y] = this.#at(event);
    const all = this.#targets;
    return all.some((across, k) => k % 2 === 0 && Math.hypot(across - x, all[k + 1] - y) <= reach);
  }

  /** Lay the pad over the panels that have points. */
  #cover(boxes) {
    const { pad } = this.parts;
    pad.hidden = !boxes.length;
    if (pad.hidden) return;
    const [[left, top], last] = [boxes[0], boxes.at(-1)];
    const [width, height] = this.#size;
    const inset = [top / height, 1 - (last[0] + last[2]) / width, 1 - (last[1] + last[3]) / height];
    pad.style.inset = [...inset, left / width].map((share) => `${100 * share}%`).join(" ");
  }

  #offer({ names, more }) {
    const { tools } = this.parts;
    tools.classList.toggle("kdd-tucked", more);
    for (const tool of names) {
      const [text, key] = TOOLS[tool];
      const onclick = () => this.send([tool]);
      tools.append(make("button", { title: `In the plot, press ${key}`, onclick }, text));
    }
    if (!names.length) return;
    tools.append(make("span", {}, "Drag a point, or double-click to add one."));
    const keys = `${KEY_HELP} ${names.map((tool) => `${TOOLS[tool][0]}: ${TOOLS[tool][1]}.`).join(" ")}`;
    this.parts.pad.ariaLabel = `The points in the plot. ${keys}`;
    write(this.parts.keys, keys);
    write(this.parts.help, `To use the keyboard, press Tab until you reach the plot. ${keys}`);
  }
}

/** Let a sideways drag across `stage` move the slider that `find()` gives, if it gives one. */
export function dragSlider(stage, find) {
  let held = null;
  stage.onpointerdown = ({ button, pointerId, x }) => {
    const range = find();
    if (button || !range || range.disabled) return;
    stage.setPointerCapture(pointerId);
    held = { range, x, value: range.valueAsNumber, moving: false };
  };
  stage.onpointermove = ({ x }) => {
    // By this distance, a swipe that scrolls has been taken over by the browser.
    if (!held || !(held.moving ||= Math.abs(x - held.x) > FINGER_REACH)) return;
    const { range, value } = held;
    range.value = value + ((x - held.x) / stage.offsetWidth) * (range.max - range.min);
    range.dispatchEvent(new Event("input"));
  };
  stage.onlostpointercapture = () => (held = null);
}
