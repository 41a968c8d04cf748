// An explorer's view: its controls above, its picture, and its words below.
import { Board } from "./controls.js";
import { Cues } from "./cues.js";
import { watchTheme } from "./dark.js";
import { JUMP, Pacer } from "./pacing.js";
import { Picture } from "./picture.js";
import { dragSlider, Pointer } from "./pointer.js";
import { shell, write } from "./shell.js";

const NARROW_BELOW = 440;
const IDLE_MS = 500;
const QUICK_MS = 200;
const SELECTING = ["grab", "drop", "next"];
const JUMPING = ["undo", "reset"];
const EXPLORER = `
  <div class="kdd-controls"></div><div class="kdd-more"></div>
  <div class="kdd-stage">
    <div class="kdd-picture" role="img"><div></div><div></div><div></div></div>
    <div class="kdd-pad" role="application" tabindex="0" hidden></div>
    <div class="kdd-keys" aria-hidden="true"></div>
    <div class="kdd-status" role="status"></div>
    <div class="kdd-notice" role="alert"></div>
  </div>
  <div class="kdd-tools"></div>
  <div class="kdd-room">
    <div class="kdd-formulas"></div><div class="kdd-notes"></div>
    <div class="kdd-error" role="alert"></div><div class="kdd-printed"></div>
    <div class="kdd-details"></div><div class="kdd-help"></div>
  </div>
  <button class="kdd-back">Close</button>
  <div class="kdd-speech" aria-live="polite"></div>`;

/**
 * A host may add `waiting`, what to say when Python does not answer, and `onLive()`.
 * A page adds `recorded(link, isNarrow)`, which gives a cue's still frame if there is one, and
 * its opening has the `room` with which the wide frames were drawn.
 * Whatever the user does raises the event `kdd-tried`, which bubbles.
 */
export function mountExplorer(element, host, { wide, narrow, room = 0 }) {
  const { host: root, parts } = shell(element, EXPLORER);
  const zoom = () => Number(getComputedStyle(root).getPropertyValue("--kdd-zoom")) || 1;
  const measure = () => Math.floor(parts.stage.offsetWidth / zoom());
  const advice = host.waiting ?? "Waiting for Python. If your function loops for ever, press Stop.";
  let [width, live, status, inView, owed, idle] = [measure(), false, "", true, false, 0];

  const isNarrow = () => width > 0 && width < NARROW_BELOW;
  const updateEnabled = () => {
    const off = !live || Boolean(status);
    for (const input of parts.all.querySelectorAll("input, select, button:not(.kdd-back)")) input.disabled = off;
    parts.pad.inert = off;
  };
  const arrange = (frame) => {
    if (frame.controls) board.build(frame.controls, frame.tools.names.length || frame.details);
    board.show(frame);
    pointer.show(frame);
    if (!frame.controls) return;
    parts.stage.classList.toggle("kdd-turns", Boolean(board.dragged));
    updateEnabled();
  };
  const ask = () => {
    clearTimeout(idle);
    owed = false;
    pacer.want();
  };
  /** Figures in view go first. The others catch up later, for print and search, if that is quick. */
  const outdated = () => {
    if (inView || !live || cues.peek.isOpen) return ask();
    owed = true;
    clearTimeout(idle);
    if (pacer.slowestMs < QUICK_MS) idle = setTimeout(ask, IDLE_MS);
  };
  const pacer = new Pacer(host, {
    context: () => ({ progress: board.progress(), width, room: isNarrow() ? 0 : room }),
    outdated,
    caughtUp: () => board.confirm(),
    play(to) {
      if (!live) setTimeout(() => this.play(to), 100);
      else if (to === null) board.pause();
      else board.playOn(to);
    },
    // A page that shows an opening frame has its own way to say that Python is starting.
    waiting: (flag) => write(parts.status, status || (flag && (live || !wide) ? advice : "")),
    show(frame) {
      if (status) return;
      if (frame.interrupted) board.pause();
      arrange(frame);
      picture.queue(frame, board.playing);
      cues.answered(frame);
      if (live || frame.skipped) return;
      live = true;
      root.classList.add("kdd-live");
      updateEnabled();
      host.onLive?.();
    },
  });
  const board = new Board(parts, pacer, () => {
    cues.forget();
    root.dispatchEvent(new Event("kdd-tried", { bubbles: true, composed: true }));
  });
  const picture = new Picture(parts);
  const pointer = new Pointer(parts, (edit) => {
    if (SELECTING.includes(edit[0])) board.onTry();
    else board.changedByHand();
    pacer.edit(edit, JUMPING.includes(edit[0]) ? JUMP : {});
  });
  dragSlider(parts.stage, () => board.dragged);

  const show = (frame) => {
    board.pause();
    pacer.forget();
    arrange(frame);
    picture.replace(frame);
  };
  const showRecorded = (link) => {
    const frame = !status && host.recorded?.(link, isNarrow());
    if (!frame) return;
    arrange(frame);
    picture.replace({ ...frame, glide: true });
  };
  const cues = new Cues(root, parts, { pacer, board, showRecorded });
  const refresh = () => {
    board.pause();
    if (wide && !live && !status) {
      show((cues.waiting && host.recorded?.(cues.waiting.cue, isNarrow())) || (isNarrow() ? narrow : wide));
    }
    pacer.forget();
    if (cues.waiting) pacer.cue(cues.waiting);
    else outdated();
  };
  const resizes = new ResizeObserver(() => {
    const measured = measure();
    // In Jupyter, the view is made before it is put in the page.
    if (measured) picture.followTheme();
    if (!measured || measured === width) return;
    width = measured;
    if (wide && !live) requestAnimationFrame(() => live || refresh());
    else ask();
  });
  const sightings = new IntersectionObserver((entries) => {
    inView = entries.at(-1).isIntersecting;
    if (inView && owed) ask();
  });
  resizes.observe(parts.stage);
  sightings.observe(root);
  const unwatchTheme = watchTheme((dark) => picture.followTheme(dark));
  picture.followTheme();
  refresh();

  return {
    /** Ask Python for everything again. */
    refresh,
    /** Show a frame from `Explorer.still` until the next change or `refresh()`. */
    show,
    /** Follow a cue's link. See `Cues.follow`. */
    cue: (anchor, options) => cues.follow(anchor, options),
    /** Something other than a cue is about to set the state, which a playing run would then change. */
    forgetCue() {
      cues.forget();
      board.pause();
    },
    /** Say why the figure cannot answer, and switch it off. "" switches it on again. */
    status(text) {
      if (text === status) return;
      write(parts.status, (status = text));
      parts.all.classList.toggle("kdd-off", Boolean(text));
      updateEnabled();
      if (!text) return refresh();
      board.revert();
      show({ formulas: "", notes: "", error: "", printed: "", description: text });
    },
    close() {
      board.pause();
      pacer.stop();
      cues.forget();
      cues.peek.close();
      unwatchTheme();
      clearTimeout(idle);
      for (const observer of [resizes, sightings, picture.observer]) observer.disconnect();
      root.remove();
    },
  };
}
