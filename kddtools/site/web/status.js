// The bar that tells what Python is doing, and the box for anything that needs a sentence.
const find = (name) => document.getElementById(name);

const READY = "Python is ready";
const STORED =
  "The site cannot be reached just now, so this is the copy that your browser stored. " +
  "It may be out of date.";
/** A lecturer with a clicker cannot close a notice. */
const STORED_ON_SLIDES_MS = 8000;
/** offline.js marks a page that it has answered with. */
export const isStoredCopy = document.documentElement.hasAttribute("data-stored-copy");
let [reported, held, stillTrue] = [[""], "", null];

export function showStatus(text, { progress, busy = false } = {}) {
  reported = [text, { progress, busy }];
  if (held && text === READY) text = held;
  // This is called for every frame of a drag.
  if (find("status").textContent !== text) {
    find("status").textContent = text;
    find("stop").hidden = !busy;
    find("progress").hidden = progress === undefined;
    find("status").classList.toggle("ready", text === READY);
  }
  if (progress !== undefined) find("progress").value = progress;
}

/** Show these words in place of "Python is ready", until they are given as "". */
export function holdStatus(text) {
  held = text;
  showStatus(...reported);
}

/** A notice stays until it is closed or replaced, or until `isTrue()` no longer holds. */
export function say(text, isTrue = null) {
  stillTrue = isTrue;
  find("notice").firstElementChild.textContent = text;
  find("notice").hidden = !text;
}

export function dropOutdatedNotice() {
  if (stillTrue && !stillTrue()) say("");
}

/** Every Run updates every cell, and even an equal text would have its style worked out again. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A new element, with properties and children. */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

find("dismiss").onclick = () => say("");
const isDeck = document.body.classList.contains("deck");
say(isStoredCopy ? STORED : "", () => !isDeck || performance.now() < STORED_ON_SLIDES_MS);
if (isStoredCopy && isDeck) setTimeout(dropOutdatedNotice, STORED_ON_SLIDES_MS);
