// Records when the picture under a cell changes, and moves the pointer once per display refresh.
(cell, kind) => {
  const last = (selector, name) => [...cell.querySelectorAll(selector)].at(-1)?.getAttribute(name);
  const probe = { changes: [], inputs: [] };
  const note = () => probe.changes.push(performance.now());
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  window.probe?.observer?.disconnect();
  window.drawImage ??= CanvasRenderingContext2D.prototype.drawImage;
  if (kind === "kddlib") {
    const root = cell.shadowRoot;
    probe.observer = new MutationObserver(note);
    for (const part of root.querySelectorAll(".kdd-picture > *, .kdd-formulas")) {
      probe.observer.observe(part, everything);
    }
  } else if (kind === "ipympl") {
    CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
      if (parts[0] instanceof HTMLImageElement) note();
      return window.drawImage.apply(this, parts);
    };
  } else {
    // The loss curve stands for the picture, so that three panels do not count three times.
    const [selector, name] = {
      interact: [".jp-OutputArea img", "src"],
      plotly: [".js-line", "d"],
      bqplot: [".curve .line", "d"],
    }[kind];
    let seen = last(selector, name);
    probe.observer = new MutationObserver(() => {
      const now = last(selector, name);
      if (now && now !== seen) note();
      seen = now ?? seen;
    });
    probe.observer.observe(cell, everything);
  }
  const refresh = () => new Promise(requestAnimationFrame);
  const pause = (ms) => new Promise((done) => setTimeout(done, ms));

  /** A native slider ignores a pointer that a script makes, so it is moved by its value. */
  const slide = (range, clientX) => {
    const before = range.value;
    range.value = clientX;
    if (range.value !== before) range.dispatchEvent(new Event("input", { bubbles: true }));
  };

  probe.settle = async (quietMs) => {
    do await pause(quietMs);
    while (performance.now() - probe.changes.at(-1) < quietMs);
  };

  /** Visit `stops` to and fro with the button down. Gives new pictures a second, and the lag. */
  probe.drag = async (target, type, stops, seconds, quietMs) => {
    const route = [...stops, ...stops.slice(1, -1).reverse()];
    const start = performance.now();
    let [pictures, counted, first, moved] = [0, probe.changes.length, null, start];
    for (let k = 0; (moved = performance.now()) < start + 1000 * seconds + quietMs; k++) {
      const [clientX, clientY] = route[k % route.length];
      const event = { clientX, clientY, buttons: 1, bubbles: true, composed: true, pointerId: 1 };
      if (type === "input") slide(target, clientX);
      else target.dispatchEvent(new PointerEvent(type, event));
      await refresh();
      // The count starts once the pipe has filled, and a refresh shows one picture at most.
      if (first === null && performance.now() > start + quietMs) first = performance.now();
      else if (first !== null && probe.changes.length > counted) pictures++;
      counted = probe.changes.length;
    }
    const fps = (1000 * pictures) / (moved - first);
    await probe.settle(quietMs);
    return { fps, lag: Math.max(0, probe.changes.at(-1) - moved) };
  };

  /** Milliseconds from the next key press to the next picture, or null if there is none. */
  probe.arm = () => {
    addEventListener("keydown", () => (probe.pressed = performance.now()), {
      capture: true,
      once: true,
    });
  };
  probe.latency = async (quietMs) => {
    const after = () => probe.changes.find((time) => time > probe.pressed);
    while (!after() && performance.now() < probe.pressed + 1500) await pause(20);
    await probe.settle(quietMs);
    return after() ? after() - probe.pressed : null;
  };
  window.probe = probe;
};
