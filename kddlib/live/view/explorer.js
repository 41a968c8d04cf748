// An explorer's view: its controls above, its picture, and its words below.
import { Board } from "./controls.js";
import { Pacer } from "./pacing.js";
import { Picture } from "./picture.js";
import { Pointer } from "./pointer.js";
import { shell, write } from "./shell.js";

const EXPLORER = `
  <div class="kdd-controls"></div><div class="kdd-more"></div>
  <div class="kdd-stage">
    <div class="kdd-picture" role="img"><div></div><div></div><div></div></div>
    <div class="kdd-pad" role="application" tabindex="0" hidden></div>
    <div class="kdd-status" role="status"></div>
    <div class="kdd-notice" role="alert"></div>
  </div>
  <div class="kdd-tools"></div>
  <div class="kdd-room">
    <div class="kdd-formulas"></div><div class="kdd-notes"></div>
    <div class="kdd-error" role="alert"></div><div class="kdd-printed"></div>
  </div>
  <div class="kdd-speech" aria-live="polite"></div>`;

/** A host may add `waiting`, what to say when Python does not answer, and `onLive()`. */
export function mountExplorer(element, host, { wide, narrow }) {
  const { host: root, parts } = shell(element, EXPLORER);
  const zoom = () => Number(getComputedStyle(root).getPropertyValue("--kdd-zoom")) || 1;
  const measure = () => Math.floor(parts.stage.offsetWidth / zoom());
  const setEnabled = (enabled) => {
    for (const input of parts.all.querySelectorAll("input, select, button")) input.disabled = !enabled;
  };
  const advice = host.waiting ?? "Waiting for Python. If your function loops for ever, press Stop.";
  let [width, live, status] = [measure(), false, ""];

  const arrange = (frame) => {
    if (frame.controls) board.build(frame.controls, frame.tools.more && frame.tools.names.length);
    board.show(frame);
    pointer.show(frame);
  };
  const pacer = new Pacer(host, {
    context: () => ({ progress: board.progress(), ...(width ? { width } : {}) }),
    play(to) {
      if (!live) setTimeout(() => this.play(to), 100);
      else if (to === null) board.pause();
      else board.play(to);
    },
    // A page that shows an opening frame has its own way to say that Python is starting.
    waiting: (flag) => write(parts.status, status || (flag && (live || !wide) ? advice : "")),
    show(frame) {
      if (frame.interrupted) board.pause();
      arrange(frame);
      picture.queue(frame, board.playing);
      if (live || frame.skipped) return;
      live = true;
      root.classList.add("kdd-live");
      setEnabled(true);
      host.onLive?.();
    },
  });
  const board = new Board(parts, pacer);
  const picture = new Picture(parts);
  const pointer = new Pointer(parts, pacer);

  const showOpening = () => {
    const frame = width && width < wide.stacksBelow ? narrow : wide;
    arrange(frame);
    picture.paint(frame);
    setEnabled(false);
  };
  const observer = new ResizeObserver(() => {
    const measured = measure();
    if (!measured || measured === width) return;
    width = measured;
    if (wide && !live) requestAnimationFrame(() => live || showOpening());
    pacer.want();
  });
  observer.observe(parts.stage);
  if (wide) showOpening();
  pacer.restart();

  return {
    refresh() {
      board.pause();
      pacer.restart();
    },
    status(text) {
      if (text) board.pause();
      write(parts.status, (status = text));
    },
    close() {
      board.pause();
      pacer.stop();
      observer.disconnect();
      picture.observer.disconnect();
      root.remove();
    },
  };
}
