// The page's end of the worker. A static host allows no interrupt, so Stop ends the worker.
import { isStoredCopy, say, showStatus } from "./status.js";

const BUSY_AFTER_MS = 500;
const IDLE_AFTER_MS = 1000;

/** What a call throws when Python ends before answering it. */
export class Stopped extends Error {}
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Stopped) event.preventDefault();
});

let isKept = window !== top;

/** A figure inside another site's page keeps nothing, and a browser may refuse. */
function keepForOffline(root) {
  if (!isKept) navigator.serviceWorker?.register(`${root}offline.js`).catch(() => {});
  isKept = true;
}

export class Python {
  #worker = null;
  #waiting = [];
  #started = false;
  #timer;

  /**
   * `onPush` gets messages that no call asked for, and `onAnswer` sees each figure's replies.
   * `onCrash` is for a Python that had started.
   */
  constructor(setup, { onPush, onAnswer, onCrash }) {
    Object.assign(this, { setup, onPush, onAnswer, onCrash });
  }

  get running() {
    return this.#worker !== null;
  }

  start() {
    this.end();
    if (location.protocol === "file:") {
      return showStatus("Saved copy, with still pictures");
    }
    if (!(window.WebAssembly && window.Worker && window.DecompressionStream)) {
      return this.#fail("this browser is too old, or has WebAssembly switched off");
    }
    const { root, python: files } = this.setup;
    showStatus("Loading Python…", { progress: 0 });
    try {
      this.#worker = new Worker(`${root}python/${files["worker.js"].url}`, { type: "module" });
    } catch (error) {
      return this.#fail(error.message);
    }
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => this.#fail(event.message ?? "worker.js could not be loaded");
    this.#worker.postMessage({ files, isStoredCopy });
  }

  end() {
    if (this.#worker) this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.#started = false;
    clearTimeout(this.#timer);
    for (const { reject } of this.#waiting.splice(0)) reject(new Stopped());
  }

  /** Call a method of runtime/kernel.py's Kernel. */
  call(name, ...parts) {
    return new Promise((resolve, reject) => {
      if (!this.running) throw new Stopped();
      this.#worker.postMessage({ name, parts: JSON.stringify(parts) });
      if (this.#waiting.push({ resolve, reject, name, parts }) === 1) this.#watch();
    });
  }

  #receive({ progress, started, failed, pushed, result }) {
    if (failed) return this.#fail(failed);
    if (pushed) return this.onPush(JSON.parse(pushed));
    if (progress) return showStatus("Loading Python…", { progress: 0.85 * progress });
    if (started) {
      this.#started = true;
      showStatus("Starting Python…", { progress: 0.95 });
    } else {
      const [{ resolve, name, parts }, value] = [this.#waiting.shift(), JSON.parse(result)];
      resolve(value);
      if (name === "answer" && value) this.onAnswer(parts[0], value.message);
      showStatus("Python is ready");
    }
    this.#watch();
  }

  /** Offer Stop once an answer is overdue, and fetch the rest of the site once nothing is. */
  #watch() {
    clearTimeout(this.#timer);
    if (!this.#started) return;
    this.#timer = this.#waiting.length
      ? setTimeout(() => showStatus("Running…", { busy: true }), BUSY_AFTER_MS)
      : setTimeout(() => keepForOffline(this.setup.root), IDLE_AFTER_MS);
  }

  #fail(reason) {
    const crashed = this.#started;
    this.end();
    showStatus("Python is not running");
    if (crashed) return this.onCrash(reason);
    say(`Python could not start: ${reason}. You can still read the page. Reload it to try again.`);
  }
}
