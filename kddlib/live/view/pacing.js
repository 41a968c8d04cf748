// When to ask for a frame. Several requests stay under way, so that the round trip does not
// limit the frame rate, but they go no faster than Python draws. ../messages.py lists what
// a request and a reply hold.
const MOST_UNDER_WAY = 10;
const PATIENCE_MS = 1000;
const SETTLED_MS = 200;
/** The flags of a single change, such as a menu's, as opposed to one that is part of a drag. */
export const JUMP = { hurried: false, glide: true };

export class Pacer {
  /** Whether something has changed that no request has carried yet. */
  wanted = false;
  /** The most that Python has needed for one frame. */
  slowestMs = 0;
  #name = Math.random().toString(36).slice(2);
  #next = { changes: {}, edits: [] };
  #changedIn = {};
  #sent = 0;
  #answered = 0;
  #sentAt = 0;
  #costMs = 0;
  #draft = false;
  /** The latest request, if its marks should glide. */
  #glidesAt = null;
  #interrupts = 0;
  #timers = {};

  /**
   * `view` has `show(reply)`, `outdated()`, `caughtUp()`, `waiting(flag)` and `play(to)`. Its
   * `context()` is sent with each request.
   */
  constructor(host, view) {
    this.host = host;
    this.view = view;
    host.onMessage((message) => this.#receive(message));
  }

  change(name, value, flags) {
    this.#next.changes[name] = value;
    this.#changedIn[name] = this.#sent + 1;
    this.want({ hurried: true, interrupts: this.#interrupts, glide: false, ...flags });
  }

  /** A cue replaces the whole state, so changes that have not been sent are dropped. */
  cue(cue) {
    this.want({ ...cue, changes: {}, edits: [], fresh: true, skippable: false, glide: true, interrupts: this.#interrupts });
  }

  edit(edit, flags) {
    const { edits } = this.#next;
    if (edit[0] === "move" && edits.at(-1)?.[0] === "move") edits.pop();
    edits.push(edit);
    this.want({ hurried: true, interrupts: this.#interrupts, glide: false, ...flags });
  }

  want(flags) {
    Object.assign(this.#next, flags);
    this.wanted = true;
    this.#ask();
  }

  /** Give up on what is under way. The next request asks for everything. */
  forget() {
    this.#answered = this.#sent;
    clearTimeout(this.#timers.wait);
    Object.assign(this.#next, { fresh: true, retry: true });
  }

  stop() {
    Object.values(this.#timers).forEach(clearTimeout);
    this.host = null;
  }

  #after(name, ms, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, ms);
  }

  #ask() {
    if (!this.wanted || !this.host) return;
    const underWay = this.#sent - this.#answered;
    const quietMs = performance.now() - this.#sentAt;
    // A dropped connection loses replies, so a full pipe is tried again after a long silence.
    if (underWay >= MOST_UNDER_WAY && quietMs < 5 * PATIENCE_MS) return;
    if (underWay && quietMs < this.#costMs) {
      return this.#after("pace", this.#costMs - quietMs, () => this.#ask());
    }
    if (!underWay) this.#after("wait", PATIENCE_MS, () => this.view.waiting(true));
    clearTimeout(this.#timers.settle);
    this.#sentAt = performance.now();
    const stamp = { view: this.#name, id: ++this.#sent, sent: this.#sentAt, skippable: underWay > 0 };
    const { glide, ...request } = { ...stamp, ...this.view.context(), ...this.#next };
    this.#next = { changes: {}, edits: [] };
    this.wanted = false;
    this.#glidesAt = glide ? request.id : null;
    this.host.send(request);
  }

  #receive(message) {
    if (!this.host) return;
    if ("play" in message) return this.view.play(message.play);
    // Every view of an explorer hears every reply, and asks for a frame of its own width.
    if (message.view !== this.#name) return void (message.changed && this.view.outdated());
    const id = message.id ?? this.#answered;
    for (const name in message.values) if (this.#changedIn[name] > id) delete message.values[name];
    this.view.show({ ...message, glide: message.id === this.#glidesAt });
    this.#interrupts = message.interrupted ?? this.#interrupts;
    this.#draft = message.draft ?? this.#draft;
    const lostSome = id > this.#answered + 1;
    this.#answered = Math.max(id, this.#answered);
    this.#costMs = message.cost ?? this.#costMs;
    this.slowestMs = Math.max(this.slowestMs, this.#costMs);
    const idle = this.#answered === this.#sent;
    this.view.waiting(false);
    if (idle) clearTimeout(this.#timers.wait);
    else this.#after("wait", PATIENCE_MS, () => this.view.waiting(true));
    if (idle && !this.wanted) this.view.caughtUp();
    if (lostSome) this.want({ fresh: true });
    else if (idle && message.skipped) this.want({ retry: true });
    else if (idle && this.#draft && !this.wanted) this.#after("settle", SETTLED_MS, () => this.want());
    else this.#ask();
  }
}
